package io.floe.gate;

import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import io.floe.gate.rule.CastBatch;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;

/** Receives each row that broke a rule, in the order of the rows. */
public interface RejectListener {
  /** For a load whose rows are kept elsewhere already. */
  RejectListener NONE = row -> {};

  void rejected(RejectedRow row);

  /** Comes once for each batch, before its rows are counted. */
  default void judged(CastBatch batch, BitSet rejected) {}

  /** Whether {@link #warned} is wanted, which costs objects for each such row. */
  default boolean wantsWarned() {
    return false;
  }

  /** A row that is loaded all the same. */
  default void warned(long index, List<Violation> errors) {}

  /** This one, with another that is told of each batch. */
  default RejectListener and(BiConsumer<CastBatch, BitSet> batches) {
    RejectListener rows = this;
    return new RejectListener() {
      @Override
      public void rejected(RejectedRow row) {
        rows.rejected(row);
      }

      @Override
      public void judged(CastBatch batch, BitSet rejected) {
        rows.judged(batch, rejected);
        batches.accept(batch, rejected);
      }

      @Override
      public boolean wantsWarned() {
        return rows.wantsWarned();
      }

      @Override
      public void warned(long index, List<Violation> errors) {
        rows.warned(index, errors);
      }
    };
  }
}
