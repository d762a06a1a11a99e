package io.floe.gate;

import io.floe.batch.Batch;
import io.floe.batch.Column;
import java.util.BitSet;
import java.util.List;

/** Says which keys the target already holds. */
@FunctionalInterface
public interface TargetKeys {

  /** The rows of {@code keys}, none of which has a NULL, that stand in the target. */
  BitSet findAmong(List<Column> columns, Batch keys);

  /** For a load that replaces or merges, to which the target's keys are no duplicates. */
  TargetKeys NONE = (columns, keys) -> new BitSet();
}
