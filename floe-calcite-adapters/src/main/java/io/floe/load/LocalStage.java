package io.floe.load;

import io.floe.batch.Execution;
import io.floe.clickhouse.publish.Publication;
import io.floe.gate.Gate;
import io.floe.gate.RejectListener;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.Rule;
import io.floe.gate.rule.Tally;
import io.floe.load.plan.LoadPlan;
import io.floe.load.probe.KeyCheck;
import io.floe.load.probe.ProbedConstraints;
import io.floe.load.task.StageFindings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Stages a load's rows, or one task's, in this process.
 *
 * @param replaced as for {@link KeyCheck}
 */
record LocalStage(
    LoadPlan plan,
    SourceRead read,
    Optional<Set<String>> replaced,
    Publication publication,
    Tally tally,
    Execution execution) {
  StageFindings run(List<Rule> rules, RejectListener rejects, Runnable betweenBatches) {
    ProbedConstraints constraints = new ProbedConstraints(plan, publication::send, execution);
    try (KeyCheck keys = new KeyCheck(plan, replaced, execution)) {
      TargetKeys taken = keys.targetKeys();
      Supplier<Gate> gate =
          () ->
              new Gate(
                  plan.contract(),
                  rules,
                  taken,
                  constraints.ifAny(),
                  tally,
                  rejects.and(read::judged),
                  execution.allocator());
      new StageTask(
              StageTask.guarded(plan, read::open), read::wanted, gate, betweenBatches, execution)
          .runInto(
              accepted -> {
                constraints.send(accepted);
                keys.add(accepted);
              });
      read.readOtherKeys();
      return new StageFindings(keys.partitionsWithKeys(), read.sightings());
    }
  }
}
