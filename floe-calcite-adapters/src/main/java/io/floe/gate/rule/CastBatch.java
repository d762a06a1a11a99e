package io.floe.gate.rule;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.RowSelection;
import io.floe.gate.cast.ColumnCast;
import java.util.List;

/**
 * A batch as the rules see it.
 *
 * @param asRead the query's own columns
 * @param columns in the target's types, in the order of the contract's mappings
 */
public record CastBatch(Batch asRead, List<ColumnCast> columns) {
  /** Those rows, in the columns that are written. */
  public Batch written(RowSelection rows) {
    try (BatchBuilder chosen = new BatchBuilder()) {
      columns.stream()
          .filter(cast -> cast.mapping().isWritten())
          .forEach(cast -> chosen.addRows(cast.vector(), rows));
      return chosen.finish(rows.count());
    }
  }

  int rows() {
    return asRead.rows();
  }
}
