package io.floe.gate.rule;

import io.floe.batch.Violation;
import io.floe.gate.cast.CastOutcome;
import java.util.ArrayList;
import java.util.List;

/** The one list of rules. */
public final class Rules {
  private Rules() {}

  /** In the order of checking, which is also that of a row's errors and of a report. */
  public static List<Rule> of(Contract contract) {
    List<Rule> rules = new ArrayList<>();
    rules.add(new NotNullRule(contract));
    rules.add(new CastRule(contract));
    contract.schema().keys().forEach(key -> rules.add(new UniqueRule(contract, key)));
    rules.addAll(contract.checks());
    rules.add(new TargetConstraintRule(contract));
    // These leave out the rejected rows, so every rule that rejects comes before them.
    rules.add(
        new AllowedChangeRule("precision_loss", CastOutcome.ROUNDED, Violation::precisionLoss));
    rules.add(
        new AllowedChangeRule("out_of_range", CastOutcome.OUT_OF_RANGE, Violation::outOfRange));
    rules.addAll(contract.assertions());
    rules.add(new AbortRule(contract.severity()));
    rules.add(new RejectLimitRule(contract.rules(), true));
    return rules;
  }

  /** For a task, which may see only some of the load's rows. */
  public static List<Rule> ofTask(Contract contract) {
    return of(contract).stream()
        .map(
            rule ->
                rule instanceof RejectLimitRule
                    ? new RejectLimitRule(contract.rules(), false)
                    : rule)
        .toList();
  }

  /**
   * Those that reject a row, and none that ends the read. The primary key is left to ClickHouse,
   * since it would take memory for each row.
   */
  public static List<Rule> ofComparison(Contract contract) {
    return of(contract).stream()
        .filter(
            rule ->
                !(rule instanceof AbortRule
                    || rule instanceof RejectLimitRule
                    || (rule instanceof UniqueRule unique
                        && unique.key().equals(contract.schema().primaryKey()))))
        .toList();
  }
}
