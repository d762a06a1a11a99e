package io.floe.sql.local;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.floe.batch.Execution;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.local.expression.ExactExpressions;
import io.floe.sql.local.expression.LocalCalls;
import io.floe.sql.local.expression.LocalValues;
import io.floe.sql.local.window.Window;
import io.floe.sql.type.Constants;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Converts a projection that has window functions into executable operators. All of its input's
 * rows are held.
 */
record WindowProjection(ExactExpressions exact, LocalCalls calls, Execution execution) {
  RelNode convert(Project project, RelNode input) {
    int width = input.getRowType().getFieldCount();
    List<RexOver> functions = new ArrayList<>();
    List<RexNode> outputs =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver call) {
            if (!functions.contains(call)) {
              functions.add(call);
            }
            return new RexInputRef(width + functions.indexOf(call), call.getType());
          }
        }.apply(project.getProjects());
    // A row has the input's columns, a place for each function's value, and what the functions
    // read.
    List<RexNode> columns = Operators.columnsOf(input);
    functions.forEach(
        call -> columns.add(calls.builder().makeNullLiteral(calls.carried(call.getType()))));
    List<RelDataType> types =
        Stream.concat(
                RelOptUtil.getFieldTypeList(input.getRowType()).stream(),
                functions.stream().map(call -> calls.carried(call.getType())))
            .toList();
    ToIntFunction<RexNode> column = value -> LocalCalls.append(columns, value.accept(exact));
    List<Window> windows =
        functions.stream()
            .map(call -> new Window(call, arguments(call).map(column::applyAsInt).toList(), column))
            .toList();
    RelNode held = MemoryMeter.ofAllRows(Operators.calc(input, columns, null), execution);
    List<String> names = IntStream.range(0, types.size()).mapToObj(index -> "$f" + index).toList();
    RelDataType rowType = calls.builder().getTypeFactory().createStructType(types, names);
    RelNode computed = new JavaOperator(held, rowType, rows -> compute(rows, windows, types));
    return Operators.calc(computed, exact.apply(outputs), null);
  }

  /** The types are those of the result, whose last columns are the windows' values. */
  private Iterator<@Nullable Object[]> compute(
      Iterator<@Nullable Object[]> input, List<Window> windows, List<RelDataType> types) {
    List<@Nullable Object[]> rows = Lists.newArrayList(input);
    for (int i = 0; i < windows.size(); i++) {
      int place = types.size() - windows.size() + i;
      Window window = windows.get(i);
      window.compute(
          rows,
          execution.cancellation(),
          (row, value) ->
              row[place] =
                  value instanceof Long count
                      ? LocalValues.ofCount(count, types.get(place))
                      : value);
    }
    return Iterators.transform(rows.iterator(), row -> Arrays.copyOf(row, types.size()));
  }

  /**
   * The call's arguments, with that of a sum, and the default of LAG or LEAD, cast to the result's
   * type.
   */
  private Stream<RexNode> arguments(RexOver call) {
    return IntStream.range(0, call.getOperands().size()).mapToObj(index -> argument(call, index));
  }

  private RexNode argument(RexOver call, int index) {
    RexNode argument = call.getOperands().get(index);
    RelDataType type = call.getType();
    if (call.isA(SqlKind.SUM) || call.isA(SqlKind.SUM0)) {
      SqlTypeName sum = SqlTypeUtil.isIntType(type) ? SqlTypeName.BIGINT : SqlTypeName.DOUBLE;
      return SqlTypeUtil.isDecimal(type)
          ? calls.ordinary(calls.asDecimal(argument))
          : calls.cast(argument, sum);
    }
    if (index < 2 || SqlTypeUtil.isCharacter(type)) {
      return argument;
    }
    RexNode cast =
        calls.builder().makeAbstractCast(calls.like(argument.getType(), type), argument, false);
    if (!Constants.survives(cast)) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "The default of " + call.getKind() + " may not fit the type of its first argument",
          "CAST both to one type");
    }
    return cast;
  }
}
