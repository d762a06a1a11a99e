package io.floe.sql.local;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.sql.local.expression.LocalCalls;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Compiles expressions into programs of their own, which all read one current row. One thread uses
 * it at a time.
 */
final class RowExpressions {
  /**
   * More would make a method too long for the JVM, and Calcite's time grows with the square of its
   * length.
   */
  static final int MOST_TERMS = 300;

  private final RelOptCluster cluster;
  private final RelDataType rowType;
  private final LocalCalls calls;
  private @Nullable Object[] row = {};

  RowExpressions(RelOptCluster cluster, RelDataType carriedRow) {
    this.cluster = cluster;
    this.rowType = carriedRow;
    this.calls = new LocalCalls(cluster.getRexBuilder());
  }

  static int termsOf(List<? extends RexNode> expressions) {
    return expressions.stream().mapToInt(RexNode::nodeCount).sum();
  }

  void setRow(@Nullable Object[] current) {
    row = current;
  }

  /** Takes expressions of any size and number, which {@link ExactExpressions} has rewritten. */
  Supplier<@Nullable Object[]> compile(List<? extends RexNode> expressions) {
    List<Supplier<@Nullable Object[]>> programs =
        groups(expressions.stream().map(this::split).toList(), 1).stream()
            .map(this::program)
            .toList();
    return () -> programs.stream().flatMap(program -> Arrays.stream(program.get())).toArray();
  }

  /**
   * The same value from an expression that is small enough, and calls programs for its other parts.
   */
  private RexNode split(RexNode expression) {
    if (!(expression instanceof RexCall call) || call.nodeCount() <= MOST_TERMS) {
      return expression;
    }
    List<RexNode> operands = call.getOperands().stream().map(this::split).toList();
    if (call.isA(SqlKind.CASE) && operands.size() > 3) {
      RexNode rest = Util.last(operands);
      for (List<RexNode> branches : Lists.reverse(groups(Util.skipLast(operands), 2))) {
        rest =
            apart(
                call.clone(
                    call.getType(), Stream.concat(branches.stream(), Stream.of(rest)).toList()));
      }
      return rest;
    }
    if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
      List<RexNode> parts =
          groups(operands, 1).stream()
              .map(
                  group ->
                      apart(
                          group.size() == 1
                              ? group.get(0)
                              : calls.builder().makeCall(call.getOperator(), group)))
              .toList();
      return parts.size() == 1 ? parts.get(0) : split(call.clone(call.getType(), parts));
    }
    return call.clone(
        call.getType(),
        termsOf(operands) < MOST_TERMS
            ? operands
            : operands.stream()
                .map(operand -> operand.nodeCount() > MOST_TERMS / 10 ? apart(operand) : operand)
                .toList());
  }

  /** Cuts a list into runs that are small enough, each a multiple of that length. */
  private static List<List<RexNode>> groups(List<RexNode> parts, int length) {
    List<List<RexNode>> groups = new ArrayList<>();
    int terms = MOST_TERMS;
    for (List<RexNode> unit : Lists.partition(parts, length)) {
      terms += termsOf(unit);
      if (terms > MOST_TERMS) {
        groups.add(new ArrayList<>());
        terms = termsOf(unit);
      }
      Util.last(groups).addAll(unit);
    }
    return groups;
  }

  private RexNode apart(RexNode part) {
    Supplier<@Nullable Object[]> program = program(List.of(part));
    return calls.supplied(part.getType(), () -> program.get()[0]);
  }

  private Supplier<@Nullable Object[]> program(List<RexNode> outputs) {
    Cancellation cancellation =
        requireNonNull(cluster.getPlanner().getContext().unwrap(Cancellation.class));
    cancellation.check();
    RelNode current = new LocalScan(cluster, rowType, () -> Iterators.singletonIterator(row));
    CompiledProgram program = new CompiledProgram(Operators.generatedCalc(current, outputs, null));
    return () -> program.run().next();
  }
}
