package io.floe.load;

import io.floe.batch.Execution;
import io.floe.clickhouse.client.QueryIds;
import io.floe.clickhouse.publish.Publication;
import io.floe.clickhouse.publish.SharedPublication;
import io.floe.clickhouse.staging.StagingLog;
import io.floe.config.Entity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.RejectListener;
import io.floe.gate.rule.Rules;
import io.floe.gate.rule.Tally;
import io.floe.ledger.TaskLog;
import io.floe.load.plan.Binder;
import io.floe.load.plan.LoadPlan;
import io.floe.load.task.StageFindings;
import io.floe.load.task.Task;
import io.floe.load.task.TaskResult;
import io.floe.type.Cell;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * One attempt at a task: binds the load again, and stages its range in tables and lists of its own.
 * It takes no turn and holds no lease.
 */
public final class TaskAttempt {
  private final Task task;
  private final Task.Shared load;
  private final RunContext context;
  private final Tally tally = new Tally();
  private final List<TaskResult.Warning> warnings = new CopyOnWriteArrayList<>();

  public TaskAttempt(Task task, RunContext context) {
    this.task = task;
    this.load = task.load();
    this.context = context.warning(warning -> warnings.add(TaskResult.Warning.of(warning)));
  }

  /** Throws only if it cannot start, or cannot store its rejects. */
  public TaskResult run(Entity entity, Binder binder) {
    QueryIds.belongTo(load.runId());
    try (Execution execution = context.newExecution()) {
      LoadPlan whole = binder.bind(entity, load.purpose(), load.wideDates(), execution);
      if (!whole.digest().equals(load.digest())) {
        throw new FloeException(
            ErrorCode.TASK_FAILED,
            "It has planned another load than the driver has",
            "Give the executors the driver's secrets, above all a hash's key. If the source or the target was altered meanwhile, run it again");
      }
      // The load has given those of binding itself.
      warnings.clear();
      LoadPlan plan = Optional.ofNullable(task.range()).map(whole::reading).orElse(whole);
      TaskLog log = context.ledger().taskLog(load.rejects());
      RejectKeeper rejects = new RejectKeeper(plan, context.config(), () -> log, task.firstIndex());
      TaskResult.Staged staged = null;
      TaskResult.Failure failure = null;
      try {
        staged = stage(plan, rejects, execution);
      } catch (RuntimeException | OutOfMemoryError e) {
        failure = TaskResult.Failure.of(plan.identity().withoutValues(execution.explain(e)));
      }
      return new TaskResult(
          task.number(),
          new TaskResult.Judged(
              tally.copy(),
              log.handOver(),
              rejects.withoutKey(),
              plan.dates().tooNarrow(),
              warnings),
          staged,
          failure);
    }
  }

  private TaskResult.Staged stage(LoadPlan plan, RejectListener rejects, Execution execution) {
    execution.startLoad();
    if (plan.readsTarget()) {
      plan.strategy().catchUp(execution);
    }
    SharedPublication publication =
        plan.strategy()
            .openForTask(
                new Publication.Context(
                    load.runId(),
                    plan.isDryRun(),
                    execution,
                    StagingLog.NONE,
                    context.tokens(),
                    context.warnings()),
                load.models());
    Optional<Cell> start =
        Optional.ofNullable(load.start())
            .map(text -> plan.increment().orElseThrow().parse(text).orElseThrow());
    try (SourceRead read =
        new SourceRead(
            plan, start, context.ledger().outstanding(), publication, tally, execution)) {
      StageFindings findings =
          new LocalStage(
                  plan, read, Optional.ofNullable(load.replaced()), publication, tally, execution)
              .run(Rules.ofTask(plan.contract()), rejects, () -> {});
      return new TaskResult.Staged(publication.handOver(), findings);
    } finally {
      Publications.discard(context, StagingLog.NONE, publication::discard);
    }
  }
}
