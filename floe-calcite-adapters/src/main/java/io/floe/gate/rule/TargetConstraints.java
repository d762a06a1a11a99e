package io.floe.gate.rule;

import io.floe.batch.Batch;
import io.floe.batch.Violation;
import java.util.BitSet;
import java.util.Map;

/** Says which rows the target table itself would refuse. */
public interface TargetConstraints {

  /**
   * Takes the rows that no other rule has rejected, in the columns that are written. It is called
   * once for each batch that has any, in order.
   */
  Map<Violation, BitSet> refusedAmong(Batch rows);
}
