package io.floe.gate.cast;

import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.ColumnType;
import io.floe.type.Storage;
import io.floe.type.StoredText;
import io.floe.type.TemporalText;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a rejected row's value in one column as text that loads as the same value again. */
public record RejectText(ColumnMapping mapping, MappedColumnReader reader) {
  /** As the query gave it or, if the column is masked, as it would have been loaded. */
  public @Nullable String of(int row) {
    Cell cell = new Cell();
    if (mapping.mask().isEmpty()) {
      String text = asRead(row, cell);
      boolean withheld =
          switch (mapping.input().orElseThrow().withheld()) {
            case NEVER -> false;
            case IF_INVALID -> reader.read(row, cell).failed();
            case ALWAYS -> true;
          };
      return withheld && text != null ? "[REDACTED]" : text;
    }
    reader.read(row, cell);
    return cell.form() == Cell.Form.NULL
        ? null
        : mapping.mask().get().apply(cell.bytes(), cell.length());
  }

  /**
   * A time that was read in a zone gets its offset, since the text would else be read in another.
   */
  private @Nullable String asRead(int row, Cell cell) {
    if (reader.readWallClock(row, cell)) {
      return CellText.of(cell);
    }
    ColumnType target = mapping.target().type();
    ZoneId zone = mapping.input().orElseThrow().column().zone();
    boolean isZoned = !zone.equals(ZoneOffset.UTC);
    if (isZoned
        && target.storage() instanceof Storage.Nested
        && target.holdsTimestamps()
        && reader.read(row, cell) == CastOutcome.EXACT
        && cell.form() != Cell.Form.NULL) {
      StoredText.show(target, cell);
      return CellText.of(cell);
    }
    reader.readAsShown(row, cell);
    String text = CellText.of(cell);
    return text != null && isZoned && target.kind() == ColumnType.Kind.TIMESTAMP
        ? withOffset(text, zone, cell)
        : text;
  }

  private static String withOffset(String text, ZoneId zone, Cell cell) {
    cell.setText(text);
    List<ZoneOffset> offsets =
        TemporalText.parse(cell) && cell.isWallClock()
            ? zone.getRules().getValidOffsets(cell.timestamp())
            : List.of();
    return offsets.size() == 1 ? CellText.of(cell) + offsets.get(0) : text;
  }
}
