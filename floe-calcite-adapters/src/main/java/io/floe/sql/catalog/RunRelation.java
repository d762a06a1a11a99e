package io.floe.sql.catalog;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Column;
import io.floe.batch.Execution;
import io.floe.batch.RowStream;
import io.floe.run.RunRecord;
import io.floe.run.RunStore;
import io.floe.sql.type.Constants;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A table of the schema {@code floe}.
 *
 * @param runIds those on record when the statement was planned, so a load never reads its own
 * @param lastRun the session's, which is known even if it could not be stored
 */
record RunRelation(
    RunTable table,
    RunStore store,
    List<String> runIds,
    Optional<RunRecord> lastRun,
    List<Integer> selected,
    Optional<String> onlyRun)
    implements Relation {

  static RunRelation of(RunTable table, RunStore store, Optional<RunRecord> lastRun) {
    List<Integer> all = IntStream.range(0, table.columns().size()).boxed().toList();
    return new RunRelation(
        table,
        store,
        table == RunTable.LAST_RUN ? List.of() : store.runIds(),
        lastRun,
        all,
        Optional.empty());
  }

  @Override
  public List<Column> columns() {
    return selected.stream().map(table.columns()::get).toList();
  }

  @Override
  public Relation select(List<Integer> columns) {
    List<Integer> kept =
        columns.isEmpty() ? List.of(0) : columns.stream().map(selected::get).toList();
    return new RunRelation(table, store, runIds, lastRun, kept, onlyRun);
  }

  /** Takes {@code run_id = '...'}, so that a query for one run opens only that run. */
  @Override
  public Optional<Relation> where(RexNode condition) {
    if (table == RunTable.LAST_RUN || onlyRun.isPresent() || !condition.isA(SqlKind.EQUALS)) {
      return Optional.empty();
    }
    List<RexNode> sides = ((RexCall) condition).getOperands();
    if (!(sides.get(0) instanceof RexInputRef column) || selected.get(column.getIndex()) != 0) {
      return Optional.empty();
    }
    return Constants.valueOf(sides.get(1))
        .map(
            runId ->
                new RunRelation(
                    table, store, runIds, lastRun, selected, Optional.of(runId.toString())));
  }

  @Override
  public Optional<Relation> limit(long rows) {
    return Optional.empty();
  }

  @Override
  public Map<String, Object> explain() {
    return ImmutableMap.of(
        "columns",
        columns().stream().map(Column::name).collect(joining(", ")),
        "runs",
        onlyRun.orElse("all"));
  }

  @Override
  public BatchStream open(Execution execution) {
    List<RunRecord> runs =
        table == RunTable.LAST_RUN
            ? lastRun.stream().toList()
            : store.records(
                runIds.stream().filter(runId -> onlyRun.map(runId::equals).orElse(true)).toList());
    Cleanup reading = new Cleanup();
    Iterator<@Nullable Object[]> rows =
        table == RunTable.REJECTED
            ? Iterators.concat(Iterators.transform(runs.iterator(), run -> rejectsOf(run, reading)))
            : Iterators.transform(runs.iterator(), RunTable::row);
    return new RowStream(
        columns(),
        Iterators.transform(rows, row -> selected.stream().map(index -> row[index]).toArray()),
        reading::close,
        execution);
  }

  /** One file is open at a time. */
  private Iterator<@Nullable Object[]> rejectsOf(RunRecord run, Cleanup reading) {
    reading.close();
    return Iterators.transform(
        reading.own(store.rejects(run)), reject -> RunTable.row(run, reject));
  }
}
