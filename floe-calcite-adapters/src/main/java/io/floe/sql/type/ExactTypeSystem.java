package io.floe.sql.type;

import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The precisions and result types of SQL's types, set so that no digit is lost. Calcite's defaults
 * cut decimals at 19 digits and timestamps at 3, and let a SUM overflow.
 */
final class ExactTypeSystem extends RelDataTypeSystemImpl {
  private static final int DECIMAL_DIGITS = 1000;
  private static final int SUM_DIGITS = 38;
  private static final int AVERAGE_SCALE = 10;

  @Override
  public int getMaxPrecision(SqlTypeName type) {
    return switch (type) {
      case DECIMAL -> DECIMAL_DIGITS;
      case TIMESTAMP -> 9;
      case CHAR, VARCHAR, BINARY, VARBINARY -> Integer.MAX_VALUE;
      default -> super.getMaxPrecision(type);
    };
  }

  @Override
  public int getDefaultPrecision(SqlTypeName type) {
    return switch (type) {
      case DECIMAL -> SUM_DIGITS;
      case TIMESTAMP -> 9;
      default -> super.getDefaultPrecision(type);
    };
  }

  @Override
  public int getMaxScale(SqlTypeName type) {
    return type == SqlTypeName.DECIMAL ? DECIMAL_DIGITS : super.getMaxScale(type);
  }

  @Override
  public RoundingMode roundingMode() {
    return RoundingMode.HALF_UP;
  }

  /** Else the shorter branch of a CASE is padded with blanks. */
  @Override
  public boolean shouldConvertRaggedUnionTypesToVarying() {
    return true;
  }

  @Override
  public RelDataType deriveSumType(RelDataTypeFactory types, RelDataType argument) {
    RelDataType sum =
        switch (argument.getSqlTypeName()) {
          case TINYINT, SMALLINT, INTEGER -> types.createSqlType(SqlTypeName.BIGINT);
          case BIGINT, DECIMAL ->
              types.createSqlType(
                  SqlTypeName.DECIMAL,
                  Math.max(SUM_DIGITS, argument.getPrecision()),
                  argument.getScale());
          case REAL -> types.createSqlType(SqlTypeName.DOUBLE);
          default -> argument;
        };
    return types.createTypeWithNullability(sum, argument.isNullable());
  }

  /** Near the greatest precision, the default keeps only six digits after the point. */
  @Override
  public @Nullable RelDataType deriveDecimalDivideType(
      RelDataTypeFactory types, RelDataType dividend, RelDataType divisor) {
    RelDataType quotient = super.deriveDecimalDivideType(types, dividend, divisor);
    return quotient != null && (SqlTypes.isAnyDecimal(dividend) || SqlTypes.isAnyDecimal(divisor))
        ? types.createTypeWithNullability(
            ((SqlTypes) types).widest(quotient), quotient.isNullable())
        : quotient;
  }

  @Override
  public RelDataType deriveAvgAggType(RelDataTypeFactory types, RelDataType argument) {
    if (!SqlTypeUtil.isExactNumeric(argument)) {
      return deriveSumType(types, argument);
    }
    // With room for the sum, which Calcite casts to this type before it divides.
    int scale = Math.max(AVERAGE_SCALE, argument.getScale());
    int whole = argument.getPrecision() - argument.getScale() + 19;
    return types.createTypeWithNullability(
        types.createSqlType(SqlTypeName.DECIMAL, whole + scale, scale), argument.isNullable());
  }
}
