package io.floe.gate.rule;

import io.floe.batch.Violation;
import io.floe.gate.cast.CastOutcome;
import io.floe.gate.cast.ColumnCast;
import io.floe.gate.cast.ColumnMapping;
import java.time.ZoneId;
import java.util.List;

/**
 * A value must fit its target's type. Under {@code cast_mode: coerce}, one that does not is NULL.
 */
record CastRule(Contract contract) implements Rule {
  @Override
  public String name() {
    return "cast_error";
  }

  @Override
  public List<Violation> violations() {
    return contract.mappings().stream()
        .filter(this::applies)
        .map(mapping -> Violation.castError(mapping.name()))
        .toList();
  }

  @Override
  public Judge start(Context context) {
    return (batch, findings) -> {
      for (ColumnCast column : batch.columns()) {
        ColumnMapping mapping = column.mapping();
        if (applies(mapping)) {
          ZoneId zone = mapping.input().orElseThrow().column().zone();
          findings.add(
              mapping.broke(Violation::castError),
              contract.severity(),
              column.rowsThat(CastOutcome.FAILED));
          findings.add(
              mapping.broke(name -> Violation.ambiguousTime(name, zone)),
              contract.severity(),
              column.rowsThat(CastOutcome.AMBIGUOUS));
        }
      }
    };
  }

  private boolean applies(ColumnMapping mapping) {
    return mapping.input().isPresent() && !contract.rules().coerces();
  }
}
