package io.floe.sql.local;

import static java.util.Objects.requireNonNull;

import io.floe.batch.RowReader;
import io.floe.batch.VectorEncoding;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.local.expression.ExactExpressions;
import io.floe.sql.local.expression.LocalCalls;
import io.floe.sql.local.expression.LocalValues;
import io.floe.sql.type.PlannerOperators;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Computes a {@link FilterProjectPlan} for a row that holds a value which its type cannot express.
 * Each expression runs by itself, and reads a value only where it needs it. So one that mends the
 * value works, and one that fails spoils no other.
 */
final class InvalidRows {
  private final FilterProjectPlan plan;
  private final RexBuilder builder;
  private final LocalCalls calls;
  private final List<Column> columns;
  private final Map<RexNode, Supplier<@Nullable Object[]>> programs = new HashMap<>();
  private @Nullable RowReader reader;
  private int row;

  /**
   * What stands for a value that could not be computed. It has the position and the text of the bad
   * value.
   */
  record Failure(VectorEncoding.Mark mark, int input, String text) {}

  InvalidRows(FilterProjectPlan plan) {
    this.plan = plan;
    this.builder = plan.input().getCluster().getRexBuilder();
    this.calls = new LocalCalls(builder);
    this.columns = plan.source().columns();
  }

  /** Whether a column that is no text is cast to one anywhere in it. */
  static boolean readsOwnText(RexNode expression) {
    return expression instanceof RexCall call
        && ((isOwnText(call) && !SqlTypeUtil.isCharacter(call.getOperands().get(0).getType()))
            || call.getOperands().stream().anyMatch(InvalidRows::readsOwnText));
  }

  void moveTo(RowReader batch, int index) {
    reader = batch;
    row = index;
  }

  /**
   * True, false, or a {@link Failure} if one part of the filter fails and no other leaves the row
   * out.
   */
  Object test() {
    Object result = true;
    List<RexNode> parts = RelOptUtil.conjunctions(plan.condition().orElse(null));
    FloeException failure = null;
    for (RexNode part : parts) {
      try {
        if (!Objects.equals(run(part), true)) {
          return false;
        }
      } catch (FloeException e) {
        failure = e;
        result = failed(part, VectorEncoding.Mark.UNDECIDED, e);
      }
    }
    if (failure != null && !plan.feedsGate()) {
      throw failure;
    }
    return result;
  }

  /** A local value, or a {@link Failure}. */
  @Nullable Object compute(RexNode output) {
    try {
      return run(output);
    } catch (FloeException e) {
      if (!plan.feedsGate()) {
        throw e;
      }
      return failed(output, VectorEncoding.Mark.UNCOMPUTABLE, e);
    }
  }

  /** Throws the failure if no bad value can be its cause. */
  private Failure failed(RexNode expression, VectorEncoding.Mark mark, FloeException failure) {
    boolean isOfAValue =
        failure.code() == ErrorCode.INEXPRESSIBLE_VALUE
            || failure.code() == ErrorCode.EXPRESSION_FAILED;
    return RelOptUtil.InputFinder.bits(expression).asList().stream()
        .filter(column -> isOfAValue)
        .flatMap(
            column -> invalidText(column).map(text -> new Failure(mark, column, text)).stream())
        .findFirst()
        .orElseThrow(() -> failure);
  }

  private @Nullable Object run(RexNode expression) {
    return programs.computeIfAbsent(expression, this::compile).get()[0];
  }

  private Supplier<@Nullable Object[]> compile(RexNode expression) {
    List<RelDataTypeField> fields = plan.input().getRowType().getFieldList();
    RexNode onDemand =
        expression
            .accept(new OwnTexts())
            .accept(new ExactExpressions(builder))
            .accept(
                new RexShuttle() {
                  @Override
                  public RexNode visitInputRef(RexInputRef column) {
                    int index = column.getIndex();
                    return calls.supplied(
                        column.getType(),
                        () ->
                            LocalValues.toLocal(
                                requireNonNull(reader).getOrSpecial(row, index),
                                fields.get(index).getType()));
                  }
                });
    RowExpressions expressions =
        new RowExpressions(
            plan.input().getCluster(),
            builder
                .getTypeFactory()
                .builder()
                .add("none", SqlTypeName.BOOLEAN)
                .nullable(true)
                .build());
    expressions.setRow(new Object[1]);
    return expressions.compile(List.of(onDemand));
  }

  private Optional<String> invalidText(int column) {
    return requireNonNull(reader).invalidText(row, column);
  }

  private static boolean isOwnText(RexCall call) {
    return call.isA(SqlKind.CAST)
        && SqlTypeUtil.isCharacter(call.getType())
        && operandOf(call) instanceof RexInputRef;
  }

  /** A timestamp's own text is on the clock of its zone already. */
  private static RexNode operandOf(RexCall call) {
    RexNode operand = call.getOperands().get(0);
    return operand instanceof RexCall inner
            && inner.getOperator().equals(PlannerOperators.WALL_CLOCK)
        ? inner.getOperands().get(0)
        : operand;
  }

  /** Has a cast to text, and a test for NULL, take a bad value's own text in its place. */
  private final class OwnTexts extends RexShuttle {
    @Override
    public RexNode visitCall(RexCall call) {
      boolean testsNull = call.isA(SqlKind.IS_NULL) || call.isA(SqlKind.IS_NOT_NULL);
      if (!(testsNull || isOwnText(call))
          || !(operandOf(call) instanceof RexInputRef column)
          || (!testsNull && columns.get(column.getIndex()).type().isBytes())) {
        return super.visitCall(call);
      }
      RelDataType nullableText =
          ((SqlTypes) builder.getTypeFactory()).widest(calls.varchar(call.getType()));
      RexNode text =
          calls.supplied(nullableText, () -> invalidText(column.getIndex()).orElse(null));
      return builder.makeCall(
          call.getType(),
          SqlStdOperatorTable.CASE,
          List.of(
              builder.makeCall(SqlStdOperatorTable.IS_NULL, text),
              call,
              call.clone(call.getType(), List.of(text))));
    }
  }
}
