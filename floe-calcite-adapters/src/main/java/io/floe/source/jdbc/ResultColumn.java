package io.floe.source.jdbc;

import io.floe.batch.ColumnAppender;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.FetchFormat;
import io.floe.source.SourceColumn;
import io.floe.type.CellText;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of a result set. Where the database has not been asked for text, dates and
 * timestamps come as java.time: the older getters, and many drivers' getString, pass through the
 * JVM's zone.
 */
final class ResultColumn {
  private static final Pattern ZONED = Pattern.compile("(?i).*(tz|offset|with (local )?time zone)");

  private final ResultSet rows;
  private final int index;
  private final Column column;
  private final FetchFormat format;
  private final @Nullable Class<?> wanted;

  ResultColumn(ResultSet rows, int index, SourceColumn source) throws SQLException {
    this.rows = rows;
    this.index = index;
    this.column = source.column();
    this.format = source.fetchSpec().format();
    this.wanted =
        format != FetchFormat.TEXT && format != FetchFormat.LOCAL_NUMBER
            ? null
            : switch (column.type().kind()) {
              case DECIMAL -> BigDecimal.class;
              case DATE -> LocalDate.class;
              case TIMESTAMP ->
                  ZONED
                          .matcher(String.valueOf(rows.getMetaData().getColumnTypeName(index)))
                          .matches()
                      ? OffsetDateTime.class
                      : LocalDateTime.class;
              default -> null;
            };
  }

  /** Returns the size of the current row's value. */
  int copyTo(ColumnAppender target) throws SQLException {
    if (target.takesBytes()) {
      Object value = format.isBinary() ? rows.getBytes(index) : value();
      byte[] bytes = value == null ? new byte[0] : CellText.toBytes(value);
      if (value == null) {
        target.addNull();
      } else {
        target.add(bytes);
      }
      return Integer.BYTES + bytes.length;
    }
    long number =
        format == FetchFormat.LONG ? rows.getLong(index) : Double.doubleToRawLongBits(real());
    if (rows.wasNull()) {
      target.addNull();
    } else {
      target.addLong(number);
    }
    return Long.BYTES;
  }

  /** getDouble would make a zero of a text, or widen a float by way of its digits. */
  private double real() throws SQLException {
    Object value = rows.getObject(index);
    if (value != null && !(value instanceof Number)) {
      throw new FloeException(
          ErrorCode.INEXPRESSIBLE_VALUE,
          "The column " + column.name() + " holds a value that is not a number",
          "Correct it in the source, or select the column as text with floe.native_query");
    }
    return value == null ? 0 : ((Number) value).doubleValue();
  }

  private @Nullable Object value() throws SQLException {
    Object typed = wanted == null ? null : typed(wanted);
    if (typed instanceof OffsetDateTime time) {
      return CellText.of(time.toLocalDateTime()) + time.getOffset();
    }
    // Some drivers give NULL for a zero date, and keep its text.
    Object value = typed == null ? rows.getString(index) : typed;
    // A boolean's text may be t or Y. Its digits stay, since 2 must not become true.
    return column.type().kind() == ColumnType.Kind.BOOLEAN
            && value instanceof String text
            && !text.matches("-?\\d+")
        ? rows.getObject(index)
        : value;
  }

  /**
   * Null also for a value that the class cannot hold, such as NaN: its text then reaches the gate.
   */
  private @Nullable Object typed(Class<?> type) {
    try {
      return type == BigDecimal.class ? rows.getBigDecimal(index) : rows.getObject(index, type);
    } catch (SQLException | DateTimeException | IllegalArgumentException | AbstractMethodError e) {
      return null;
    }
  }
}
