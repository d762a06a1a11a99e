package io.floe.load.probe;

import io.floe.batch.Batch;
import io.floe.batch.Execution;
import io.floe.batch.Violation;
import io.floe.clickhouse.client.ClickHouseErrors;
import io.floe.clickhouse.probe.RuleProbe;
import io.floe.clickhouse.probe.TableRule;
import io.floe.error.FloeException;
import io.floe.gate.rule.TargetConstraints;
import io.floe.load.plan.LoadPlan;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Answers the gate's question about the target's own rules. A staging table has the same rules and
 * can refuse a batch with no harm, so there the batch is simply sent, and ClickHouse is asked for
 * the rows only after a refusal. Any other batch is asked about first.
 */
public final class ProbedConstraints implements TargetConstraints {
  private final RuleProbe probe;
  private final Consumer<Batch> sender;
  private final boolean sends;

  public ProbedConstraints(LoadPlan plan, Consumer<Batch> sender, Execution execution) {
    this.probe = new RuleProbe(plan.strategy().localRequest(), execution);
    this.sender = sender;
    this.sends =
        probe.hasEnforcedRules() && plan.strategy().stagesBatchesWhole() && !plan.isDryRun();
  }

  /** Absent if the table has no rule of its own. */
  public Optional<TargetConstraints> ifAny() {
    return Optional.<TargetConstraints>of(this)
        .filter(any -> probe.hasEnforcedRules() || probe.hasFlag());
  }

  /** Passes on a batch that the gate has accepted, unless it was sent in the asking. */
  public void send(Batch accepted) {
    if (!sends) {
      sender.accept(accepted);
    }
  }

  @Override
  public Map<Violation, BitSet> refusedAmong(Batch rows) {
    Map<TableRule, BitSet> broken = new LinkedHashMap<>(probe.breakingFlag(rows));
    if (!sends) {
      broken.putAll(probe.breakingEnforced(rows));
    } else {
      try {
        sendOthers(rows, broken);
      } catch (FloeException refusal) {
        Map<TableRule, BitSet> found =
            ClickHouseErrors.isOfAValue(refusal) ? probe.breakingEnforced(rows) : Map.of();
        if (found.isEmpty()) {
          throw refusal;
        }
        broken.putAll(found);
        sendOthers(rows, broken);
      }
    }
    Map<Violation, BitSet> refused = new LinkedHashMap<>();
    broken.forEach(
        (rule, some) ->
            refused.put(
                Violation.targetConstraint(rule.column().orElse(null)).because(rule.reason()),
                some));
    return refused;
  }

  private void sendOthers(Batch rows, Map<TableRule, BitSet> broken) {
    BitSet others = new BitSet();
    others.set(0, rows.rows());
    broken.values().forEach(others::andNot);
    try (Batch batch = rows.filter(others)) {
      if (batch.rows() > 0) {
        sender.accept(batch);
      }
    }
  }
}
