package io.floe.source.jdbc;

import io.floe.batch.ColumnAppender;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.FetchFormat;
import io.floe.source.SourceColumn;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.NumberText;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of a result set. It takes each value as what it is, and not as what its column
 * was described as: a typed getter would convert it.
 */
final class ResultColumn {
  private final ResultSet rows;
  private final int index;
  private final Column column;
  private final FetchFormat format;
  private final JdbcConnection.Question<Object> reader;

  /** The decoder, if there is one, is for values that were selected in a form of its own. */
  ResultColumn(
      ResultSet rows, int index, SourceColumn source, Optional<UnaryOperator<Object>> decoder) {
    this.rows = rows;
    this.index = index;
    this.column = source.column();
    this.format = source.fetchSpec().format();
    this.reader =
        decoder.isPresent()
            ? () -> Optional.ofNullable(rows.getObject(index)).map(decoder.get()).orElse(null)
            : reader();
  }

  /** Returns the size of the current row's value. */
  int copyTo(ColumnAppender target) throws SQLException {
    Object value = reader.ask();
    if (value == null) {
      target.addNull();
      return Long.BYTES;
    }
    if (!target.takesBytes()) {
      if (value instanceof Long whole && format == FetchFormat.LONG) {
        target.addLong(whole);
        return Long.BYTES;
      }
      if (value instanceof Float
          || (value instanceof Double number
              && (!column.type().equals(ColumnType.FLOAT32)
                  || number.floatValue() == number
                  || number.isNaN()))) {
        target.addLong(Double.doubleToRawLongBits(((Number) value).doubleValue()));
        return Long.BYTES;
      }
      // A column of floats holds something else, which the gate judges as text.
      target.turnToText(bits -> textOf(Double.longBitsToDouble(bits)));
    }
    byte[] bytes =
        CellText.toBytes(value instanceof Double number ? NumberText.shortest(number) : value);
    target.add(bytes);
    return Integer.BYTES + bytes.length;
  }

  private JdbcConnection.Question<Object> reader() {
    ColumnType.Kind kind = column.type().kind();
    return switch (format) {
      case BINARY, MARKED, NATIVE -> this::bytes;
      case LONG ->
          () -> {
            long number = rows.getLong(index);
            return rows.wasNull() ? null : number;
          };
      case DOUBLE -> this::number;
      case ASCII, UTF8 -> () -> rows.getString(index);
      case TEXT, LOCAL_NUMBER ->
          switch (kind) {
            case DATE, TIMESTAMP -> new TimeReader(rows, index, kind == ColumnType.Kind.DATE)::read;
            case DECIMAL -> this::number;
            case BOOLEAN -> this::flag;
            default -> this::text;
          };
    };
  }

  private String textOf(double real) {
    Cell cell = new Cell();
    if (column.type().equals(ColumnType.FLOAT32)) {
      cell.setFloat32((float) real);
    } else {
      cell.setFloat64(real);
    }
    return NumberText.shortest(cell);
  }

  private @Nullable Object bytes() throws SQLException {
    try {
      return rows.getBytes(index);
    } catch (SQLFeatureNotSupportedException e) {
      Blob blob = rows.getBlob(index);
      return blob == null ? null : blob.getBytes(1, Math.toIntExact(blob.length()));
    }
  }

  /** Text such as NaN, which no number of its driver holds, reaches the gate as it is. */
  private @Nullable Object number() throws SQLException {
    Object value;
    try {
      value = rows.getObject(index);
    } catch (SQLException | IllegalArgumentException e) {
      return rows.getString(index);
    }
    return value == null
            || value instanceof Double
            || value instanceof Float
            || value instanceof BigDecimal
        ? value
        : rows.getString(index);
  }

  /** A boolean's text may be t or Y. Its digits stay, since 2 must not become true. */
  private @Nullable Object flag() throws SQLException {
    String text = rows.getString(index);
    return text == null || text.matches("-?\\d+") ? text : rows.getObject(index);
  }

  /** Some drivers give NULL for an object that has no text. */
  private @Nullable Object text() throws SQLException {
    String text = rows.getString(index);
    if (text == null && !rows.wasNull()) {
      throw new FloeException(
          ErrorCode.INEXPRESSIBLE_VALUE,
          "The column " + column.name() + " holds a value that its driver has no text for",
          "Leave it out, or convert it to text with floe.native_query");
    }
    return text;
  }
}
