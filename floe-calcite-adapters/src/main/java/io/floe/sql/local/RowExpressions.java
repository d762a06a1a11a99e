package io.floe.sql.local;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.sql.local.expression.LocalCalls;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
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

  /** Counts the evaluations, so that a {@link Part} knows when its value is out of date. */
  private long evaluation;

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
    return () -> {
      evaluation++;
      return programs.stream().flatMap(program -> Arrays.stream(program.get())).toArray();
    };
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
      return splitCase(call, operands);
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

  /** Tries the runs of branches in a loop, since a chain of them would outgrow the stack. */
  private RexNode splitCase(RexCall call, List<RexNode> operands) {
    RelDataType nullable = cluster.getTypeFactory().createTypeWithNullability(call.getType(), true);
    AtomicBoolean unmatched = new AtomicBoolean();
    RexNode noMatch =
        calls.supplied(
            nullable,
            () -> {
              unmatched.set(true);
              return null;
            });
    List<Supplier<@Nullable Object[]>> runs = new ArrayList<>();
    List<List<RexNode>> groups = groups(Util.skipLast(operands), 2);
    for (List<RexNode> branches : groups) {
      RexNode otherwise = runs.size() == groups.size() - 1 ? Util.last(operands) : noMatch;
      List<RexNode> run = Stream.concat(branches.stream(), Stream.of(otherwise)).toList();
      runs.add(program(List.of(call.clone(nullable, run))));
    }
    Supplier<@Nullable Object[]> firstMatch =
        () -> {
          Iterator<Supplier<@Nullable Object[]>> untried = runs.iterator();
          @Nullable Object[] value;
          do {
            value = untried.next().get();
          } while (unmatched.getAndSet(false));
          return value;
        };
    return calls.supplied(call.getType(), new Part(firstMatch));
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
    return calls.supplied(part.getType(), new Part(program(List.of(part))));
  }

  private Supplier<@Nullable Object[]> program(List<RexNode> outputs) {
    Cancellation cancellation =
        requireNonNull(cluster.getPlanner().getContext().unwrap(Cancellation.class));
    cancellation.check();
    RelNode current = new LocalScan(cluster, rowType, () -> Iterators.singletonIterator(row));
    CompiledProgram program = new CompiledProgram(Operators.generatedCalc(current, outputs, null));
    return () -> program.run().next();
  }

  /**
   * A program's value, computed once in an evaluation. Generated code asks twice for a text or a
   * decimal, first to test it for NULL, which would double the time at each level of nesting.
   */
  private final class Part implements Supplier<@Nullable Object> {
    private final Supplier<@Nullable Object[]> program;
    private long computedIn = -1;
    private @Nullable Object value;

    Part(Supplier<@Nullable Object[]> program) {
      this.program = program;
    }

    @Override
    public @Nullable Object get() {
      if (computedIn != evaluation) {
        value = program.get()[0];
        computedIn = evaluation;
      }
      return value;
    }
  }
}
