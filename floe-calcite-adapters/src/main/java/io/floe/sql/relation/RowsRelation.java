package io.floe.sql.relation;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterators;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.type.Column;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A relation over rows of Java values that the driver itself supplies. EXPLAIN does not show the
 * values.
 */
public record RowsRelation(List<Column> columns, Opener opener) implements Relation {
  /** Gives the rows anew. What it opens goes to the owner. */
  @FunctionalInterface
  public interface Opener {
    Iterator<@Nullable Object[]> open(Execution execution, Cleanup owner);
  }

  public static RowsRelation of(List<Column> columns, Iterable<@Nullable Object[]> rows) {
    return new RowsRelation(columns, (execution, owner) -> rows.iterator());
  }

  @Override
  public RowsRelation select(List<Integer> wanted) {
    List<Integer> kept = wanted.isEmpty() ? List.of(0) : wanted;
    return new RowsRelation(
        kept.stream().map(columns::get).toList(),
        (execution, owner) ->
            Iterators.transform(
                opener.open(execution, owner),
                row -> kept.stream().map(index -> row[index]).toArray()));
  }

  @Override
  public Map<String, Object> explain() {
    return Map.of("columns", columns.stream().map(Column::name).collect(joining(", ")));
  }

  @Override
  public BatchStream open(Execution execution) {
    Cleanup owner = new Cleanup();
    return new RowBatcher(columns, opener.open(execution, owner), owner::close, execution);
  }
}
