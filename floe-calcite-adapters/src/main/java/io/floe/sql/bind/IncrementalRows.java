package io.floe.sql.bind;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.load.IncrementalStart;
import io.floe.sql.relation.QueryPlan;
import io.floe.type.Column;
import java.util.List;

/**
 * An incremental entity's query, narrowed to the rows from its watermark on.
 *
 * @param column the watermark's position
 * @param pushdown whether the source is told of the start
 */
record IncrementalRows(
    InsertSource whole,
    int column,
    IncrementalStart increment,
    boolean pushdown,
    ParameterSetCounts counts)
    implements QueryPlan {
  InsertSource fromTheStart() {
    return increment
        .start()
        .filter(start -> pushdown)
        .map(start -> whole.since(column, start))
        .orElse(whole);
  }

  @Override
  public List<Column> columns() {
    return whole.plan(counts).columns();
  }

  @Override
  public BatchStream open(Execution execution) {
    return fromTheStart().plan(counts).open(execution);
  }
}
