package io.floe.gate.rule;

import io.floe.batch.Batch;
import io.floe.batch.RowSelection;
import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import java.util.BitSet;
import java.util.List;

/**
 * A row must be one that the target table takes. It comes last, so it is never asked about a row
 * that is rejected anyway.
 */
record TargetConstraintRule(Contract contract) implements Rule {
  @Override
  public String name() {
    return Violation.TARGET_CONSTRAINT;
  }

  @Override
  public List<Violation> violations() {
    return List.of();
  }

  @Override
  public Judge start(Context context) {
    return (batch, findings) ->
        context
            .constraints()
            .ifPresent(
                constraints -> {
                  BitSet accepted = findings.rows(Severity.REJECT);
                  accepted.flip(0, batch.rows());
                  RowSelection asked = new RowSelection(accepted);
                  if (asked.count() > 0) {
                    try (Batch rows = batch.written(asked)) {
                      constraints
                          .refusedAmong(rows)
                          .forEach(
                              (violation, refused) ->
                                  findings.add(
                                      violation,
                                      contract.severityOfUnloadable(),
                                      asked.rowsAt(refused)));
                    }
                  }
                });
  }
}
