package io.floe.gate.rule;

import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import io.floe.gate.cast.CastOutcome;
import io.floe.gate.cast.ColumnCast;
import java.util.BitSet;
import java.util.List;

/** Counts a warning for each loaded value that lost digits to its target's precision. */
record PrecisionLossRule() implements Rule {
  @Override
  public String name() {
    return "precision_loss";
  }

  @Override
  public List<Violation> violations() {
    return List.of();
  }

  @Override
  public Judge start(Context context) {
    return (batch, findings) -> {
      BitSet rejected = findings.rows(Severity.REJECT);
      for (ColumnCast column : batch.columns()) {
        BitSet rounded = column.rowsThat(CastOutcome.ROUNDED);
        rounded.andNot(rejected);
        findings.countOnly(column.mapping().broke(Violation::precisionLoss), rounded);
      }
    };
  }
}
