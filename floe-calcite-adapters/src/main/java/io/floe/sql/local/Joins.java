package io.floe.sql.local;

import com.google.common.collect.Lists;
import io.floe.batch.Execution;
import io.floe.sql.local.expression.ExactExpressions;
import io.floe.sql.local.expression.LocalCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Makes every join a hash join, which streams its left side and holds its right. Calcite would
 * compare every pair of rows for an equality of expressions, and hold all the pairs of an outer
 * join that has no equality.
 */
record Joins(ExactExpressions exact, LocalCalls calls, Execution execution) {
  /** Each input gets its keys as further columns. */
  RelNode convert(Join join, RelNode left, RelNode right) {
    RexBuilder builder = calls.builder();
    int leftWidth = left.getRowType().getFieldCount();
    int rightWidth = right.getRowType().getFieldCount();
    List<RexNode> lefts = Operators.columnsOf(left);
    List<RexNode> rights = Operators.columnsOf(right);
    List<RexNode> others = new ArrayList<>();
    for (RexNode part : RelOptUtil.conjunctions(join.getCondition())) {
      List<RexNode> sides = sides(part, leftWidth);
      if (sides.isEmpty()) {
        others.add(part.accept(exact));
      } else {
        lefts.add(key(sides.get(0), sides.get(1).getType()));
        rights.add(key(RexUtil.shift(sides.get(1), -leftWidth), sides.get(0).getType()));
      }
    }
    if (lefts.size() == leftWidth) {
      lefts.add(calls.integer(0));
      rights.add(calls.integer(0));
    }
    int keys = lefts.size() - leftWidth;
    List<RexNode> conditions = new ArrayList<>();
    for (int key = 0; key < keys; key++) {
      conditions.add(
          builder.makeCall(
              SqlStdOperatorTable.EQUALS,
              new RexInputRef(leftWidth + key, lefts.get(leftWidth + key).getType()),
              new RexInputRef(
                  lefts.size() + rightWidth + key, rights.get(rightWidth + key).getType())));
    }
    others.forEach(part -> conditions.add(RexUtil.shift(part, leftWidth, keys)));
    RelNode joined =
        EnumerableHashJoin.create(
            Operators.calc(left, lefts, null),
            MemoryMeter.ofAllRows(Operators.calc(right, rights, null), execution),
            RexUtil.composeConjunction(builder, conditions),
            Set.of(),
            join.getJoinType());
    List<RexNode> outputs = Operators.columnsOf(joined);
    outputs.subList(leftWidth, leftWidth + keys).clear();
    return Operators.calc(joined, outputs.subList(0, join.getRowType().getFieldCount()), null);
  }

  /**
   * The two operands of an equality between the left and the right input, left first. Empty for any
   * other condition.
   */
  private static List<RexNode> sides(RexNode condition, int leftWidth) {
    if (!condition.isA(SqlKind.EQUALS)) {
      return List.of();
    }
    List<RexNode> operands = ((RexCall) condition).getOperands();
    return Stream.of(operands, Lists.reverse(operands))
        .filter(
            sides -> {
              ImmutableBitSet first = RelOptUtil.InputFinder.bits(sides.get(0));
              return !first.isEmpty()
                  && first.length() <= leftWidth
                  && RelOptUtil.InputFinder.bits(sides.get(1)).nextSetBit(0) >= leftWidth
                  && sides.get(0).getType().getSqlTypeName().getFamily()
                      == sides.get(1).getType().getSqlTypeName().getFamily();
            })
        .findFirst()
        .orElse(List.of());
  }

  /**
   * Normalizes a join key, so that Java's equals agrees with SQL's = against a key of the other
   * type.
   */
  private RexNode key(RexNode value, RelDataType other) {
    RelDataType type = value.getType();
    RexNode local = value.accept(exact);
    if (SqlTypeUtil.isApproximateNumeric(type) || SqlTypeUtil.isApproximateNumeric(other)) {
      return calls.comparedFloat(local);
    }
    if (SqlTypeUtil.isIntType(type) && SqlTypeUtil.isIntType(other)) {
      return calls.cast(local, SqlTypeName.BIGINT);
    }
    return SqlTypeUtil.isExactNumeric(type)
        ? calls.call(
            "scaled",
            calls.typed(type, SqlTypeName.DECIMAL),
            calls.asDecimal(local),
            calls.integer(0))
        : local;
  }
}
