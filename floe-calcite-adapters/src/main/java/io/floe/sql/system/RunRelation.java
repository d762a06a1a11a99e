package io.floe.sql.system;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.ledger.RunRecord;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.sql.type.Constants;
import io.floe.sql.type.PlannerOperators;
import io.floe.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * A scan of one of the {@link RunTable tables of runs}. A filter on its first column, {@code
 * run_id}, is pushed into the ledger.
 *
 * @param runIds the only runs to open
 */
record RunRelation(
    SystemNamespace home, RunTable table, List<Integer> selected, Optional<Set<String>> runIds)
    implements Relation {
  @Override
  public List<Column> columns() {
    return selected.stream().map(table.columns()::get).toList();
  }

  @Override
  public Relation select(List<Integer> columns) {
    return new RunRelation(
        home,
        table,
        columns.isEmpty() ? List.of(0) : columns.stream().map(selected::get).toList(),
        runIds);
  }

  /** Takes {@code run_id =} and {@code run_id IN}, so that a query for some runs opens no other. */
  @Override
  public Optional<Relation> where(RexNode condition) {
    List<Optional<String>> named =
        RelOptUtil.disjunctions(condition).stream().flatMap(this::runIdsIn).toList();
    if (table == RunTable.LAST_RUN
        || runIds.isPresent()
        || named.contains(Optional.<String>empty())) {
      return Optional.empty();
    }
    return Optional.of(
        new RunRelation(
            home,
            table,
            selected,
            Optional.of(
                named.stream().flatMap(Optional::stream).collect(toCollection(TreeSet::new)))));
  }

  @Override
  public List<String> knownValues(int column) {
    return table == RunTable.LAST_RUN && selected.get(column) == 0
        ? Lists.transform(home.lastRun(), RunRecord::runId)
        : List.of();
  }

  @Override
  public Map<String, Object> explain() {
    return ImmutableMap.<String, Object>builder()
        .putAll(rows().explain())
        .put("runs", runIds.map(ids -> String.join(", ", ids)).orElse("all"))
        .buildOrThrow();
  }

  @Override
  public BatchStream open(Execution execution) {
    return rows().open(execution);
  }

  private RowsRelation rows() {
    return new RowsRelation(
            table.columns(),
            (execution, owner) ->
                Iterators.concat(
                    Iterators.transform(
                        home.records(table, runIds).iterator(),
                        run -> table.rows(run, home.ledger(), owner))))
        .select(selected);
  }

  private Stream<Optional<String>> runIdsIn(RexNode condition) {
    return condition instanceof RexCall list
            && list.getOperator().equals(PlannerOperators.IN_LIST)
            && isRunId(list.getOperands().get(0))
        ? list.getOperands().stream().skip(1).map(id -> Constants.valueOf(id).map(Object::toString))
        : Stream.of(runIdIn(condition));
  }

  private boolean isRunId(RexNode value) {
    return Constants.bare(value) instanceof RexInputRef column
        && selected.get(column.getIndex()) == 0;
  }

  private Optional<String> runIdIn(RexNode condition) {
    List<RexNode> sides =
        condition.isA(SqlKind.EQUALS) ? ((RexCall) condition).getOperands() : List.of();
    return IntStream.range(0, sides.size())
        .filter(side -> isRunId(sides.get(side)))
        .boxed()
        .findFirst()
        .flatMap(side -> Constants.valueOf(sides.get(1 - side)))
        .map(Object::toString);
  }
}
