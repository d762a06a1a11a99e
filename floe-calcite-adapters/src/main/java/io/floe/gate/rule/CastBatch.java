package io.floe.gate.rule;

import io.floe.batch.Batch;
import io.floe.gate.cast.ColumnCast;
import java.util.List;

/**
 * A batch as the rules see it.
 *
 * @param asRead the query's own columns
 * @param columns in the target's types, in the order of the contract's mappings
 */
public record CastBatch(Batch asRead, List<ColumnCast> columns) {
  int rows() {
    return asRead.rows();
  }
}
