package io.floe.sql.bind;

import com.google.common.collect.Iterators;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.NumberText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an INSERT's VALUES, once for each set of parameters. Calcite would cast a column's
 * values to one type, and take seconds over a long list, so only the expressions go through it.
 */
final class ValuesRows {

  private final List<List<@Nullable Object>> sets;
  private final List<List<Item>> rows = new ArrayList<>();
  private final ValuesExpressions expressions;

  private sealed interface Item {}

  private record Constant(@Nullable Object value) implements Item {}

  private record Parameter(int index) implements Item {}

  private record Computed(int index) implements Item {}

  ValuesRows(SqlCall values, List<List<@Nullable Object>> sets, QueryPlanner planner) {
    this.sets = sets;
    this.expressions = new ValuesExpressions(sets);
    for (SqlNode row : values.getOperandList()) {
      List<Item> items = ((SqlCall) row).getOperandList().stream().map(this::item).toList();
      rows.add(items);
      if (items.size() != rows.get(0).size()) {
        throw new FloeException(
            ErrorCode.COLUMN_MISMATCH,
            "Row %s of VALUES has %s values, but the first has %s"
                .formatted(rows.size(), items.size(), rows.get(0).size()),
            "Give each row the same number");
      }
    }
    expressions.plan(planner);
  }

  int rowsPerSet() {
    return rows.size();
  }

  Relation relation() {
    List<Column> columns =
        IntStream.range(0, rows.get(0).size())
            .mapToObj(
                column ->
                    new Column(
                        "value" + (column + 1),
                        CommonType.of(rows.stream().flatMap(row -> typesOf(row.get(column)))),
                        true))
            .toList();
    return new RowsRelation(
        columns,
        (execution, owner) -> {
          @Nullable Object[][] computed = expressions.compute(execution);
          return Iterators.concat(
              Iterators.transform(
                  IntStream.range(0, sets.size()).iterator(),
                  set ->
                      Iterators.transform(
                          rows.iterator(),
                          row ->
                              row.stream()
                                  .map(item -> valueOf(item, sets.get(set), computed[set]))
                                  .toArray())));
        });
  }

  private Item item(SqlNode node) {
    if (node.getKind() == SqlKind.DEFAULT) {
      throw FloeException.unsupported(
          "DEFAULT in VALUES",
          "List the other columns after the table's name, so that this one takes its default");
    }
    if (node instanceof SqlDynamicParam parameter) {
      return new Parameter(parameter.getIndex());
    }
    if (node instanceof SqlNumericLiteral number) {
      return new Constant(exactly(number));
    }
    // The gate reads a date's or a timestamp's text, and to the nanosecond.
    if (node instanceof SqlUnknownLiteral temporal) {
      return new Constant(temporal.getValue());
    }
    if (node instanceof SqlCharStringLiteral text) {
      return new Constant(text.getValueAs(String.class));
    }
    if (node instanceof SqlLiteral literal
        && (literal.getTypeName() == SqlTypeName.BOOLEAN
            || literal.getTypeName() == SqlTypeName.NULL)) {
      return new Constant(literal.getValue());
    }
    return new Computed(expressions.add(node));
  }

  /** A literal with an exponent is a double only if that keeps its digits. */
  private static Object exactly(SqlNumericLiteral number) {
    BigDecimal value = number.getValueAs(BigDecimal.class);
    if (number.isExact()) {
      return number.isInteger() && value.toBigInteger().bitLength() < Long.SIZE
          ? (Object) value.longValue()
          : value;
    }
    double nearest = value.doubleValue();
    if (NumberText.printsAs(nearest, value)) {
      return nearest;
    }
    // Written out, a large exponent would fill the heap.
    return Math.abs(value.scale()) < 1000 ? value : value.toString();
  }

  private Stream<ColumnType> typesOf(Item item) {
    if (item instanceof Computed computed) {
      return expressions.typesOf(computed.index);
    }
    return (item instanceof Constant ? sets.subList(0, 1) : sets)
        .stream()
            .map(set -> valueOf(item, set, new Object[0]))
            .filter(Objects::nonNull)
            .map(CommonType::of);
  }

  private static @Nullable Object valueOf(
      Item item, List<@Nullable Object> parameters, @Nullable Object[] computed) {
    return item instanceof Constant constant
        ? constant.value
        : item instanceof Parameter parameter
            ? parameters.get(parameter.index)
            : computed[((Computed) item).index];
  }
}
