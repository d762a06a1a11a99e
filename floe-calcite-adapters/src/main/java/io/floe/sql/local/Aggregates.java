package io.floe.sql.local;

import io.floe.sql.local.expression.ListAggregate;
import io.floe.sql.local.expression.LocalCalls;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Rewrites aggregate calls, so that MIN and MAX order every value rightly and SUM does not wrap.
 */
record Aggregates(LocalCalls calls) {
  /** Adds to the input's columns the argument that the call needs in place of its own. */
  AggregateCall rewrite(AggregateCall call, List<RexNode> columns) {

    SqlKind kind = call.getAggregation().getKind();
    RelDataType type = calls.carried(call.getType());
    RexNode argument = null;
    if (kind == SqlKind.LISTAGG) {
      RexBuilder builder = calls.builder();
      // A NULL separator is none, and must not take its row's value with it.
      RexNode given =
          call.getArgList().size() > 1
              ? columns.get(call.getArgList().get(1))
              : builder.makeLiteral(",");
      RexNode separator =
          builder.makeCall(
              calls.varchar(builder.makeLiteral("").getType()),
              SqlStdOperatorTable.CASE,
              List.of(
                  builder.makeCall(SqlStdOperatorTable.IS_NULL, given),
                  builder.makeLiteral(""),
                  given));
      List<Integer> arguments =
          List.of(call.getArgList().get(0), LocalCalls.append(columns, separator));
      return copy(call, ListAggregate.operator(type), arguments, type, columns);
    }
    if (isExtreme(call) && SqlTypeUtil.isCharacter(type)) {
      argument = calls.orderKey(argumentOf(call, columns));
      type = calls.varchar(type);
    } else if (isExtreme(call) && SqlTypeUtil.isApproximateNumeric(type)) {
      RexNode number = argumentOf(call, columns);
      argument = calls.call("floatKey", calls.typed(number.getType(), SqlTypeName.BIGINT), number);
      type = calls.typed(type, SqlTypeName.BIGINT);
    } else if ((kind == SqlKind.SUM || kind == SqlKind.SUM0) && SqlTypeUtil.isDecimal(type)) {
      argument = calls.ordinary(calls.asDecimal(argumentOf(call, columns)));
    }
    return copy(
        call,
        call.getAggregation(),
        argument == null ? call.getArgList() : List.of(LocalCalls.append(columns, argument)),
        type,
        columns);
  }

  private AggregateCall copy(
      AggregateCall call,
      SqlAggFunction function,
      List<Integer> arguments,
      RelDataType type,
      List<RexNode> columns) {
    return AggregateCall.create(
        call.getParserPosition(),
        function,
        call.isDistinct(),
        call.isApproximate(),
        call.ignoreNulls(),
        call.rexList,
        arguments,
        call.filterArg,
        call.distinctKeys,
        calls.sortable(call.getCollation(), columns),
        type,
        call.getName());
  }

  /** The original call's value, from that of the rewritten one. */
  RexNode result(AggregateCall original, RexNode value) {
    RelDataType type = original.getType();
    if (isExtreme(original) && SqlTypeUtil.isCharacter(type)) {
      return calls.textCall("fromOrderKey", type, value);
    }
    if (isExtreme(original) && SqlTypeUtil.isApproximateNumeric(type)) {
      return calls.call(
          type.getSqlTypeName() == SqlTypeName.REAL ? "fromRealKey" : "fromFloatKey", type, value);
    }
    return value;
  }

  static boolean collects(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    return !isExtreme(call)
        && kind != SqlKind.COUNT
        && kind != SqlKind.SUM
        && kind != SqlKind.SUM0
        && kind != SqlKind.GROUPING;
  }

  private static RexNode argumentOf(AggregateCall call, List<RexNode> columns) {
    return columns.get(call.getArgList().get(0));
  }

  private static boolean isExtreme(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    return kind == SqlKind.MIN || kind == SqlKind.MAX;
  }
}
