package io.floe.sql.local.expression;

import static java.util.Objects.requireNonNull;

import io.floe.sql.type.SqlTypes;
import io.floe.type.CellText;
import io.floe.type.SpecialValue;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Converts between a batch's Java values and those that generated code works with. */
public final class LocalValues {
  private LocalValues() {}

  public static @Nullable Object toLocal(@Nullable Object value, RelDataType type) {
    if (value == null) {
      return null;
    }
    if (value instanceof SpecialValue special) {
      return SpecialValues.toLocal(special, type);
    }
    return switch (type.getSqlTypeName()) {
      case TINYINT -> (Object) ((Long) value).byteValue();
      case SMALLINT -> (Object) ((Long) value).shortValue();
      case INTEGER -> (Object) ((Long) value).intValue();
      case DECIMAL -> LocalFunctions.scaled((BigDecimal) value, type.getScale());
      case VARBINARY -> new ByteString((byte[]) value);
      case DATE -> (Object) Math.toIntExact(((LocalDate) value).toEpochDay());
      case TIMESTAMP -> LocalFunctions.seconds((LocalDateTime) value);
      default -> value;
    };
  }

  /** Converts a count to the Java class of a numeric type. */
  public static Object ofCount(long count, RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case DECIMAL -> BigDecimal.valueOf(count);
      case REAL -> (Object) (float) count;
      case FLOAT, DOUBLE -> (Object) (double) count;
      case INTEGER -> (Object) Math.toIntExact(count);
      default -> (Object) count;
    };
  }

  /** A special value becomes its text, as a source would give it. */
  public static @Nullable Object fromLocal(@Nullable Object value, RelDataType type) {
    if (value == null) {
      return null;
    }
    SpecialValue special =
        SpecialValues.occurIn(type) && (SqlTypeUtil.isDate(type) || value instanceof BigDecimal)
            ? SpecialValues.of(value)
            : null;
    if (special != null) {
      return special.text(SqlTypes.columnType(type, ""));
    }
    return switch (type.getSqlTypeName()) {
      case DECIMAL ->
          SqlTypes.isAnyDecimal(type) && value instanceof BigDecimal number
              ? number.stripTrailingZeros()
              : value;
      case BINARY, VARBINARY -> ((ByteString) value).getBytes();
      case DATE -> LocalDate.ofEpochDay(((Number) value).longValue());
      case TIMESTAMP -> LocalFunctions.timestamp((BigDecimal) value);
      case TIME -> CellText.ofTime(((Number) value).longValue() * 1_000_000);
      default -> value;
    };
  }

  /** Generated code gives a row of one column as the bare value. */
  public static @Nullable Object[] asArray(@Nullable Object row, int width) {
    return width == 1 && !(row instanceof Object[])
        ? new @Nullable Object[] {row}
        : (Object[]) requireNonNull(row);
  }
}
