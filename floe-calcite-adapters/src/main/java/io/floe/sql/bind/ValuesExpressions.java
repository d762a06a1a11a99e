package io.floe.sql.bind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.floe.batch.Execution;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * The expressions of an INSERT's VALUES, for every set of parameters. Sets whose parameters differ
 * in type are planned apart, so that each gets the answer that it would get alone.
 */
final class ValuesExpressions {
  /** Generated code for more would pass the JVM's limit on a method. */
  private static final int EXPRESSIONS_PER_PLAN = 100;

  private static final String SET = "?set";

  private final List<List<@Nullable Object>> sets;
  private final List<SqlNode> expressions = new ArrayList<>();
  private final Set<Integer> parameters = new TreeSet<>();

  /** By the position of their first expression. */
  private final ListMultimap<Integer, QueryPlan> plans = ArrayListMultimap.create();

  ValuesExpressions(List<List<@Nullable Object>> sets) {
    this.sets = sets;
  }

  /** Returns its position. */
  int add(SqlNode expression) {
    expressions.add(
        expression.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlDynamicParam parameter) {
                parameters.add(parameter.getIndex());
                return new SqlIdentifier("?" + parameter.getIndex(), parameter.getParserPosition());
              }
            }));
    return expressions.size() - 1;
  }

  /** Once all are added. */
  void plan(QueryPlanner planner) {
    Map<Integer, ColumnType> ofNull = Maps.toMap(parameters, this::firstType);
    IntStream.range(0, sets.size())
        .boxed()
        .collect(groupingBy(set -> columnsOf(sets.get(set), ofNull), LinkedHashMap::new, toList()))
        .forEach(
            (columns, alike) ->
                plan(planner, RowsRelation.of(columns, Lists.transform(alike, this::row))));
  }

  Stream<ColumnType> typesOf(int expression) {
    int offset = expression % EXPRESSIONS_PER_PLAN;
    return plans.get(expression - offset).stream()
        .map(plan -> plan.columns().get(1 + offset).type());
  }

  /** By set, then by expression. */
  @Nullable Object[][] compute(Execution execution) {
    @Nullable Object[][] computed = new Object[sets.size()][expressions.size()];
    plans.forEach(
        (first, plan) -> {
          for (@Nullable Object[] row : plan.readAll(execution)) {
            System.arraycopy(
                row,
                1,
                computed[((Long) requireNonNull(row[0])).intValue()],
                first,
                row.length - 1);
          }
        });
    return computed;
  }

  private void plan(QueryPlanner planner, Relation rows) {
    int first = 0;
    for (List<SqlNode> some : Lists.partition(expressions, EXPRESSIONS_PER_PLAN)) {
      List<SqlNode> selected = new ArrayList<>(List.of(new SqlIdentifier(SET, SqlParserPos.ZERO)));
      some.forEach(expression -> selected.add(copyOf(expression)));
      plans.put(first, planner.optimize(planner.select(selected, rows)).plan());
      first += some.size();
    }
  }

  /** Validation writes its casts into the tree. */
  private static SqlNode copyOf(SqlNode expression) {
    return requireNonNull(
        expression.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlCall call) {
                CallCopyingArgHandler copy = new CallCopyingArgHandler(call, true);
                call.getOperator().acceptCall(this, call, false, copy);
                return copy.result();
              }
            }));
  }

  private ColumnType firstType(int parameter) {
    return sets.stream()
        .map(set -> set.get(parameter))
        .filter(Objects::nonNull)
        .findFirst()
        .map(CommonType::of)
        .orElse(ColumnType.TEXT);
  }

  private List<Column> columnsOf(List<@Nullable Object> set, Map<Integer, ColumnType> ofNull) {
    List<Column> columns = new ArrayList<>(List.of(Column.count(SET)));
    ofNull.forEach(
        (parameter, otherwise) -> {
          Object value = set.get(parameter);
          columns.add(
              new Column("?" + parameter, value == null ? otherwise : CommonType.of(value), true));
        });
    return columns;
  }

  /** A set's number, then its parameters. */
  private @Nullable Object[] row(int set) {
    return Stream.concat(Stream.of(set), parameters.stream().map(sets.get(set)::get)).toArray();
  }
}
