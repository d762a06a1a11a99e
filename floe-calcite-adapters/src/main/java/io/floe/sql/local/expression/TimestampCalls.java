package io.floe.sql.local.expression;

import io.floe.sql.type.Constants;
import io.floe.sql.type.PlannerOperators;
import io.floe.sql.type.SqlTypes;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/** Rewrites a call that takes or gives a timestamp, for timestamps carried as decimal seconds. */
record TimestampCalls(RexBuilder builder, LocalCalls calls) {
  private static final Set<SqlKind> BY_VALUE =
      EnumSet.of(
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.CASE,
          SqlKind.COALESCE,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM);
  private static final Set<TimeUnitRange> FINE_UNITS =
      EnumSet.of(TimeUnitRange.MICROSECOND, TimeUnitRange.NANOSECOND);

  /** Takes the original call, and its operands already rewritten. */
  RexNode rewrite(RexCall call, List<RexNode> operands) {
    if (call.isA(SqlKind.BINARY_COMPARISON) || call.isA(BY_VALUE)) {
      return call.clone(
          calls.carried(call.getType()), operands.stream().map(this::dateAsTimestamp).toList());
    }
    if (call.isA(SqlKind.CAST)) {
      return cast(call, operands);
    }
    if (call.getOperator().equals(PlannerOperators.INSTANT)
        || call.getOperator().equals(PlannerOperators.WALL_CLOCK)) {
      return calls.call(
          call.getOperator().equals(PlannerOperators.INSTANT) ? "instant" : "wallClock",
          calls.carried(call.getType()),
          operands.get(0),
          operands.get(1));
    }
    boolean timestampResult = SqlTypes.isTimestamp(call.getType());
    if (timestampResult && (call.isA(SqlKind.PLUS) || call.isA(SqlKind.MINUS))) {
      int shifted = SqlTypes.isTimestamp(call.getOperands().get(0).getType()) ? 0 : 1;
      if (SqlTypes.isTimestamp(call.getOperands().get(shifted).getType())) {
        return calls.call(
            "restore",
            calls.carried(call.getType()),
            inMillis(call, operands, "floorMillis"),
            operands.get(shifted));
      }
    }
    boolean ignoresFraction =
        (call.isA(SqlKind.EXTRACT) || call.isA(SqlKind.FLOOR) || formatsNoFraction(call))
            && call.getOperands().stream()
                .noneMatch(
                    operand ->
                        operand instanceof RexLiteral unit && FINE_UNITS.contains(unit.getValue()));
    return carried(inMillis(call, operands, ignoresFraction ? "floorMillis" : "exactMillis"));
  }

  private static boolean formatsNoFraction(RexCall call) {
    return call.getOperator().getName().equals("TO_CHAR")
        && Constants.valueOf(Util.last(call.getOperands()))
            .filter(format -> !format.toString().matches("(?is).*(US|FF).*"))
            .isPresent();
  }

  private RexNode cast(RexCall cast, List<RexNode> operands) {
    RelDataType from = cast.getOperands().get(0).getType();
    RelDataType to = cast.getType();
    RexNode value = operands.get(0);
    if (SqlTypes.isTimestamp(to) && (SqlTypes.isTimestamp(from) || SqlTypeUtil.isCharacter(from))) {
      RexNode seconds =
          SqlTypeUtil.isCharacter(from)
              ? calls.call(
                  "instant",
                  calls.like(from, calls.carried(to)),
                  value,
                  builder.makeLiteral(ZoneOffset.UTC.getId()))
              : value;
      return calls.call("truncate", calls.carried(to), seconds, calls.integer(to.getPrecision()));
    }
    if (SqlTypeUtil.isCharacter(to)) {
      return builder.makeAbstractCast(to, calls.call("format", calls.varchar(from), value), false);
    }
    return carried(
        inMillis(cast, operands, SqlTypeUtil.isDate(to) ? "floorMillis" : "exactMillis"));
  }

  /** The original call, over timestamps in Calcite's own form. */
  private RexNode inMillis(RexCall call, List<RexNode> operands, String conversion) {
    List<RexNode> converted = new ArrayList<>();
    for (RexNode original : call.getOperands()) {
      RexNode operand = operands.get(converted.size());
      converted.add(
          SqlTypes.isTimestamp(original.getType())
              ? calls.call(conversion, original.getType(), operand)
              : operand);
    }
    return call.clone(call.getType(), converted);
  }

  private RexNode carried(RexNode value) {
    return SqlTypes.isTimestamp(value.getType())
        ? calls.call("fromMillis", calls.carried(value.getType()), value)
        : value;
  }

  private RexNode dateAsTimestamp(RexNode operand) {
    if (!SqlTypeUtil.isDate(operand.getType())) {
      return operand;
    }
    RelDataType timestamp = calls.typed(operand.getType(), SqlTypeName.TIMESTAMP);
    return calls.specialCall("midnight", calls.carried(timestamp), operand);
  }
}
