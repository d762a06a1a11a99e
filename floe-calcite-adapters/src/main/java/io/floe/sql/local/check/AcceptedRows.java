package io.floe.sql.local.check;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.sql.relation.Relation;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A load's accepted rows, as the table of an assertion's query. The gate hands them to the query's
 * thread, in only the columns that it reads.
 *
 * @param selected positions in all; none if rows are only counted
 */
record AcceptedRows(List<Column> all, List<Integer> selected, Feed feed) implements Relation {
  /** Gives the rows of one run of the query, with the values of those columns. */
  interface Feed {
    Iterator<@Nullable Object[]> open(List<Integer> columns);
  }

  @Override
  public List<Column> columns() {
    return selected.isEmpty()
        ? List.of(new Column("row", ColumnType.BOOLEAN, true))
        : selected.stream().map(all::get).toList();
  }

  @Override
  public Relation select(List<Integer> columns) {
    return selected.isEmpty()
        ? this
        : new AcceptedRows(all, columns.stream().map(selected::get).toList(), feed);
  }

  @Override
  public Map<String, Object> explain() {
    return Map.of("columns", selected);
  }

  @Override
  public BatchStream open(Execution execution) {
    return new RowBatcher(columns(), feed.open(selected), () -> {}, execution);
  }
}
