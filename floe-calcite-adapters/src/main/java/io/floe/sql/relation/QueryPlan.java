package io.floe.sql.relation;

import com.google.common.collect.Lists;
import io.floe.batch.BatchRows;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query that is ready to run. */
public interface QueryPlan {
  List<Column> columns();

  BatchStream open(Execution execution);

  /** For a query whose rows are few. */
  default List<@Nullable Object[]> readAll(Execution execution) {
    try (BatchRows rows = new BatchRows(columns(), open(execution))) {
      return Lists.newArrayList(rows);
    }
  }
}
