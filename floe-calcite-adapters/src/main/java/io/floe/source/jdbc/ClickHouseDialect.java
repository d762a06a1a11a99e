package io.floe.source.jdbc;

import io.floe.batch.Cell;
import io.floe.batch.CellText;
import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.source.Dialect;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Optional;

/** ClickHouse's names and literals, in which a backslash escapes. */
public class ClickHouseDialect implements Dialect {
  @Override
  public final String identifier(String name) {
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`";
  }

  @Override
  public final String text(String value) {
    return "'" + value.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
  }

  @Override
  public final String operand(Column column, boolean ordering) {
    return identifier(column.name());
  }

  /** Only a value of the column's own type: for any other the server would round, clamp or fail. */
  @Override
  public final Optional<String> literal(Column column, Object value) {
    ColumnType type = column.type();
    if (value instanceof BigDecimal number) {
      return number(type, number.stripTrailingZeros());
    }
    if (value instanceof LocalDate date) {
      return type.holds(date.toEpochDay())
          ? Optional.of("toDate32(" + text(date.toString()) + ")")
          : Optional.empty();
    }
    if (value instanceof LocalDateTime time) {
      boolean fits =
          type.holds(time.toEpochSecond(ZoneOffset.UTC))
              && time.getYear() >= 1900
              && time.getYear() < 2262
              && time.get(ChronoField.NANO_OF_SECOND) % Cell.tenTo(9 - type.scale()) == 0;
      return fits
          ? Optional.of(
              "toDateTime64(%s, %s, 'UTC')".formatted(text(CellText.of(time)), type.scale()))
          : Optional.empty();
    }
    return Optional.of(value instanceof String string ? text(string) : value.toString());
  }

  private Optional<String> number(ColumnType type, BigDecimal number) {
    if (number.scale() > type.scale()) {
      return Optional.empty();
    }
    // An integer literal beyond 64 bits, and any with a point, would be read as a float.
    if (number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE && type.scale() == 0) {
      return Optional.of(number.toPlainString());
    }
    boolean fits =
        type.scale() > 0 && number.precision() - number.scale() <= type.precision() - type.scale();
    return fits
        ? Optional.of(
            "CAST(%s, 'Decimal(%s, %s)')"
                .formatted(text(number.toPlainString()), type.precision(), type.scale()))
        : Optional.empty();
  }
}
