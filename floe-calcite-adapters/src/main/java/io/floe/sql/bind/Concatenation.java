package io.floe.sql.bind;

import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.BatchRows;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.sql.relation.QueryPlan;
import io.floe.type.Column;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of one query for each set of parameters, one set after the other. */
record Concatenation(List<QueryPlan> parts, ParameterSetCounts counts) implements QueryPlan {
  /** A parameter's value may decide the type of a column. */
  @Override
  public List<Column> columns() {
    List<List<Column>> all = parts.stream().map(QueryPlan::columns).toList();
    return IntStream.range(0, all.get(0).size())
        .mapToObj(
            index -> {
              Column first = all.get(0).get(index);
              return new Column(
                  first.name(),
                  CommonType.of(all.stream().map(part -> part.get(index).type())),
                  true,
                  first.zone(),
                  first.instants());
            })
        .toList();
  }

  @Override
  public BatchStream open(Execution execution) {
    List<Column> columns = columns();
    Cleanup open = new Cleanup();
    return new BatchStream() {
      private int set;
      private @Nullable BatchStream part;

      @Override
      public @Nullable Batch next() {
        for (; set < parts.size(); set++) {
          if (part == null) {
            part = open.own(openAs(columns, parts.get(set), execution));
          }
          Batch batch = part.next();
          if (batch != null) {
            counts.add(set, batch.rows());
            return batch;
          }
          part = null;
          open.close();
        }
        return null;
      }

      @Override
      public void close() {
        open.close();
      }
    };
  }

  private static BatchStream openAs(List<Column> columns, QueryPlan part, Execution execution) {
    if (Lists.transform(columns, Column::type)
        .equals(Lists.transform(part.columns(), Column::type))) {
      return part.open(execution);
    }
    // The gate applies the zone.
    BatchRows rows =
        new BatchRows(
            part.columns().stream().map(column -> column.in(ZoneOffset.UTC)).toList(),
            part.open(execution));
    return new RowBatcher(columns, rows, rows::close, execution);
  }
}
