package io.floe.gate.rule;

import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import io.floe.gate.cast.CastOutcome;
import io.floe.gate.cast.ColumnCast;
import io.floe.gate.cast.ColumnMapping;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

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
        // Loaded under warn, it might be a row that the filter was to leave out.
        add(
            column,
            CastOutcome.UNDECIDED,
            Violation::castError,
            contract.severityOfUnloadable(),
            findings);
        if (applies(mapping)) {
          ZoneId zone = mapping.input().orElseThrow().column().zone();
          add(column, CastOutcome.FAILED, Violation::castError, contract.severity(), findings);
          add(
              column,
              CastOutcome.AMBIGUOUS,
              name -> Violation.ambiguousTime(name, zone),
              contract.severity(),
              findings);
        }
      }
    };
  }

  private static void add(
      ColumnCast column,
      CastOutcome outcome,
      Function<String, Violation> rule,
      Severity severity,
      Findings findings) {
    Map<String, BitSet> byReason = new LinkedHashMap<>();
    column.rowsThat(outcome).stream()
        .forEach(
            row ->
                byReason
                    .computeIfAbsent(
                        column.reader().orElseThrow().reason(row), reason -> new BitSet())
                    .set(row));
    byReason.forEach(
        (reason, rows) ->
            findings.add(column.mapping().broke(rule).because(reason), severity, rows));
  }

  private boolean applies(ColumnMapping mapping) {
    return mapping.input().isPresent() && !contract.rules().coerces();
  }
}
