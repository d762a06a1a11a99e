package io.floe.load;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.clickhouse.publish.SharedPublication;
import io.floe.config.Entity;
import io.floe.error.ErrorCode;
import io.floe.gate.rule.RejectLimitRule;
import io.floe.ledger.StoredJson;
import io.floe.load.plan.LoadPlan;
import io.floe.load.task.StageFindings;
import io.floe.load.task.Task;
import io.floe.load.task.TaskResult;
import io.floe.load.task.TaskRunner;
import io.floe.load.task.Workers;
import io.floe.source.Snapshot;
import io.floe.source.SourceRanges;
import io.floe.type.Cell;
import io.floe.type.CellText;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Has other processes stage a load's rows, as one task for each range or one for them all. Only the
 * attempt whose answer comes first counts: its rows and rejects are adopted where they are, in
 * ClickHouse.
 */
record RemoteStage(
    LoadPlan plan,
    Run run,
    Tries tries,
    RunRecorder recorder,
    Quarantine quarantine,
    SharedPublication publication,
    Execution execution) {
  /** The start is the load's least watermark. */
  StageFindings run(Workers workers, Optional<Cell> start) {
    Map<Integer, TaskResult.Staged> staged = new TreeMap<>();
    RejectLimitRule limits = new RejectLimitRule(plan.contract().rules(), true);
    try (Cleanup held = new Cleanup()) {
      List<Task> tasks =
          tasksOf(
              workers.config().get(),
              shared(start),
              plan.judgesRangesApart()
                  ? plan.rows().ranges(start, execution).map(held::own)
                  : Optional.empty());
      TaskRunner.Job job =
          held.own(
              workers
                  .runner()
                  .submit(
                      plan.identity().name() + ", run " + run.id(),
                      Lists.transform(tasks, StoredJson::text)));
      Set<TaskResult.Warning> told = new HashSet<>();
      while (staged.size() < tasks.size()) {
        TaskResult result = StoredJson.parse(job.next(execution.cancellation()), TaskResult.class);
        Optional.ofNullable(result.judged()).ifPresent(judged -> adopt(judged, told));
        limits.checkCount(recorder.tally());
        staged.put(result.number(), stagedBy(result, tasks.size()));
      }
    }
    limits.checkRatio(recorder.tally());
    publication.adopt(staged.values().stream().map(TaskResult.Staged::share).toList());
    return staged.values().stream()
        .map(TaskResult.Staged::findings)
        .reduce(StageFindings::plus)
        .orElseThrow();
  }

  private static List<Task> tasksOf(String config, Task.Shared load, Optional<SourceRanges> split) {
    return split
        .map(
            ranges ->
                Streams.mapWithIndex(
                        ranges.ranges().stream(),
                        (range, number) -> new Task(config, load, (int) number, range))
                    .toList())
        .orElseGet(() -> List.of(new Task(config, load, 0, null)));
  }

  private Task.Shared shared(Optional<Cell> start) {
    Entity entity = plan.identity().entity().orElseThrow();
    return new Task.Shared(
        run.id(),
        run.context().options().forAnotherMachine(),
        entity.name(),
        entity
            .mirrored()
            .map(
                table ->
                    new Task.MirrorTable(
                        table.mirror(),
                        table.table(),
                        plan.rows().snapshot().map(Snapshot::name).orElse(null)))
            .orElse(null),
        plan.purpose(),
        tries.wideDates(),
        plan.digest(),
        start.map(CellText::of).orElse(null),
        tries.replaced().orElse(null),
        publication.newModels(),
        recorder.writer().placeForTasks());
  }

  private void adopt(TaskResult.Judged judged, Set<TaskResult.Warning> told) {
    quarantine.adopt(judged.rejects(), judged.withoutKey());
    recorder.tally().add(judged.tally());
    recorder.progress();
    plan.dates().addTooNarrow(judged.tooNarrow());
    judged.warnings().stream()
        .filter(told::add)
        .forEach(warning -> execution.warn(warning.toSql()));
  }

  private static TaskResult.Staged stagedBy(TaskResult result, int tasks) {
    TaskResult.Failure failure = result.failure();
    if (failure == null) {
      return requireNonNull(result.staged());
    }
    throw failure.code() == ErrorCode.LOAD_ABORTED
        ? failure.toException()
        : failure
            .toException()
            .after("Task %s of %s failed on its executor".formatted(result.number() + 1, tasks));
  }
}
