package io.floe.sql.type;

import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;

/**
 * What the planner puts where a connection's {@code time_zone} applies. Each takes a value and the
 * zone's name.
 */
public final class ZoneOperators {
  /** The instant of a text, which is read in the zone unless it has an offset. */
  public static final SqlOperator INSTANT =
      SqlBasicFunction.create(
          "INSTANT_IN_ZONE", ReturnTypes.TIMESTAMP_NULLABLE, OperandTypes.STRING_STRING);

  /** What the zone's clocks show at an instant. */
  public static final SqlOperator WALL_CLOCK =
      SqlBasicFunction.create(
          "WALL_CLOCK_IN_ZONE", ReturnTypes.ARG0, OperandTypes.TIMESTAMP_STRING);

  private ZoneOperators() {}
}
