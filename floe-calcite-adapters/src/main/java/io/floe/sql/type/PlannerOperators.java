package io.floe.sql.type;

import io.floe.type.ColumnType;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeTransforms;

/**
 * SQL operators that the planner inserts, and that users cannot write. Those for a connection's
 * {@code time_zone} take a value and the zone's name.
 */
public final class PlannerOperators {
  /** The instant of a text, which is read in the zone unless it has an offset. */
  public static final SqlOperator INSTANT =
      SqlBasicFunction.create(
          "INSTANT_IN_ZONE", ReturnTypes.TIMESTAMP_NULLABLE, OperandTypes.STRING_STRING);

  /** What the zone's clocks show at an instant. */
  public static final SqlOperator WALL_CLOCK =
      SqlBasicFunction.create(
          "WALL_CLOCK_IN_ZONE", ReturnTypes.ARG0, OperandTypes.TIMESTAMP_STRING);

  /** True for a count of rows of up to 1, and else a failure. */
  public static final SqlOperator AT_MOST_ONE =
      SqlBasicFunction.create("AT_MOST_ONE", ReturnTypes.BOOLEAN_NULLABLE, OperandTypes.NUMERIC);

  /** The days from 1970 to a date. */
  public static final SqlOperator EPOCH_DAY = internal("EPOCH_DAY", ReturnTypes.INTEGER_NULLABLE);

  /** The interval of that many days. */
  public static final SqlOperator DAYS =
      internal(
          "DAYS",
          ReturnTypes.explicit(
                  types ->
                      types.createSqlIntervalType(
                          new SqlIntervalQualifier(TimeUnit.DAY, null, SqlParserPos.ZERO)))
              .andThen(SqlTypeTransforms.TO_NULLABLE));

  /** A text without its trailing blanks. */
  public static final SqlOperator UNPADDED = internal("UNPADDED", ReturnTypes.ARG0);

  /** The number that a text of bits stands for. */
  public static final SqlOperator BINARY_NUMBER =
      internal(
          "BINARY_NUMBER",
          call ->
              call.getTypeFactory()
                  .createTypeWithNullability(
                      ((SqlTypes) call.getTypeFactory()).typeOf(ColumnType.decimal(1000, 0)),
                      call.getOperandType(0).isNullable()));

  /**
   * Whether the first operand equals one of the others, which are constants of its kind and not
   * NULL.
   */
  public static final SqlOperator IN_LIST = internal("IN_LIST", ReturnTypes.BOOLEAN_NULLABLE);

  private PlannerOperators() {}

  private static SqlOperator internal(String name, SqlReturnTypeInference type) {
    return new PlannerFunction(name, type, null);
  }
}
