package io.floe.sql.type;

import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;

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

  private PlannerOperators() {}
}
