package io.floe.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.SpecialValue;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a batch as Java objects, for result sets and local operators. A load's own path never comes
 * here.
 */
public final class RowReader {
  private final List<Column> columns;
  private final List<CellReader> readers = new ArrayList<>();
  private final Cell cell = new Cell();

  public RowReader(List<Column> columns, Batch batch) {
    this.columns = columns;
    for (int column = 0; column < columns.size(); column++) {
      readers.add(new CellReader(columns.get(column).type(), batch.vectors().get(column)));
    }
  }

  /**
   * Gives a Boolean, Long, BigDecimal, Float, Double, String, byte[], LocalDate or LocalDateTime,
   * and throws for a value that the column's type cannot express.
   */
  public @Nullable Object get(int row, int index) {
    Column column = columns.get(index);
    if (!read(row, index)) {
      throw new FloeException(
          ErrorCode.INEXPRESSIBLE_VALUE,
          "The column %s holds a value that is not a valid %s%s"
              .formatted(
                  column.name(),
                  column.type(),
                  cell.form() == Cell.Form.TIMESTAMP ? " in " + column.zone() : ""),
          (column.type().isBytes()
                  ? "Bytes that are not UTF-8 are read with getBytes, or with hex() in floe.native_query. "
                  : "")
              + "Correct it in the source, leave the column out, or mend its CAST to VARCHAR. An INSERT treats such a value as a cast_error, unless it passes a sort, join or grouping in the driver");
    }
    return valueOf(cell, column.type());
  }

  /** As {@link #get}, but gives a {@link SpecialValue} for one. */
  public @Nullable Object getOrSpecial(int row, int index) {
    ColumnType type = columns.get(index).type();
    return read(row, index)
        ? valueOf(cell, type)
        : invalidText(row, index)
            .<Object>flatMap(text -> SpecialValue.parse(text, type.kind()))
            .orElseGet(() -> get(row, index));
  }

  /** The source's own text of a value that {@link #get} throws for. Absent for any other. */
  public Optional<String> invalidText(int row, int index) {
    if (read(row, index)) {
      return Optional.empty();
    }
    readers.get(index).readRaw(row, cell);
    return Optional.ofNullable(CellText.of(cell));
  }

  private boolean read(int row, int index) {
    return readers.get(index).read(row, cell)
        && (cell.form() != Cell.Form.TEXT || CellText.isUtf8(cell))
        && cell.placeIn(columns.get(index).zone());
  }

  /** As {@link #get}, but a text comes as its bytes, which need not be UTF-8. */
  public @Nullable Object getBytes(int row, int index) {
    readers.get(index).readRaw(row, cell);
    return cell.form() == Cell.Form.TEXT && columns.get(index).type().isBytes()
        ? Arrays.copyOf(cell.bytes(), cell.length())
        : get(row, index);
  }

  /** As {@link #get}, for a cell that holds a value of the type. */
  public static @Nullable Object valueOf(Cell cell, ColumnType type) {
    return switch (cell.form()) {
      case NULL -> null;
      case BOOLEAN -> cell.number() != 0;
      case EXACT, WIDE ->
          type.kind() == ColumnType.Kind.INTEGER ? (Object) cell.number() : decimal(cell, type);
      case FLOAT32 -> (float) cell.real();
      case FLOAT64 -> cell.real();
      case TEXT -> new String(cell.bytes(), 0, cell.length(), UTF_8);
      case BINARY -> Arrays.copyOf(cell.bytes(), cell.length());
      case DATE -> LocalDate.ofEpochDay(cell.number());
      case TIMESTAMP -> cell.timestamp();
      case TIME -> CellText.of(cell);
    };
  }

  /** At the column's scale, unless the value has more digits: SQLite enforces none. */
  private static BigDecimal decimal(Cell cell, ColumnType type) {
    BigDecimal value = cell.decimal();
    return value.scale() < type.scale() ? value.setScale(type.scale()) : value;
  }
}
