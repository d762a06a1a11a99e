package io.floe.gate.key;

import io.floe.batch.Batch;
import io.floe.type.Cell;
import io.floe.type.Column;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Says which keys a table holds: the target, or one that a reference names. */
public interface TargetKeys {
  /** For a load that replaces or merges, to which the target's keys are no duplicates. */
  TargetKeys NONE =
      new TargetKeys() {
        @Override
        public boolean isEmpty() {
          return true;
        }

        @Override
        public BitSet findAmong(List<Column> columns, List<Batch> keys) {
          return new BitSet();
        }
      };

  /** For a table of which nothing is known but what the function finds. */
  static TargetKeys askedBy(BiFunction<List<Column>, List<Batch>, BitSet> finding) {
    return new TargetKeys() {
      @Override
      public boolean isEmpty() {
        return false;
      }

      @Override
      public BitSet findAmong(List<Column> columns, List<Batch> keys) {
        return finding.apply(columns, keys);
      }
    };
  }

  boolean isEmpty();

  /** An upper bound of the column's values in the target, if one is known without a scan. */
  default Optional<Cell> ceiling(Column column) {
    return Optional.empty();
  }

  /**
   * The rows, counted through all the batches, that exist in the target. NULL equals NULL. It may
   * scan the target.
   */
  BitSet findAmong(List<Column> columns, List<Batch> keys);
}
