package io.floe.gate.rule;

import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import io.floe.gate.cast.CastOutcome;
import io.floe.gate.cast.ColumnCast;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** Counts a warning for each loaded value that its cast was allowed to change. */
record AllowedChangeRule(String name, CastOutcome change, Function<String, Violation> violation)
    implements Rule {
  @Override
  public List<Violation> violations() {
    return List.of();
  }

  @Override
  public Judge start(Context context) {
    return (batch, findings) -> {
      BitSet rejected = findings.rows(Severity.REJECT);
      for (ColumnCast column : batch.columns()) {
        BitSet changed = column.rowsThat(change);
        changed.andNot(rejected);
        findings.countOnly(column.mapping().broke(violation), changed);
      }
    };
  }
}
