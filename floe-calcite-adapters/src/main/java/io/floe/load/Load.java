package io.floe.load;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.Violation;
import io.floe.clickhouse.KeyProbe;
import io.floe.clickhouse.StagedAppend;
import io.floe.config.Words;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.Gate;
import io.floe.gate.Tally;
import io.floe.run.RunRecord;
import io.floe.run.RunStore;
import io.floe.run.RunWriter;
import io.floe.run.Status;
import io.floe.run.TargetState;
import java.sql.SQLWarning;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One load, from its run record to its publication. Fetch and gate each run on a thread of their
 * own while the caller's thread sends.
 */
public final class Load {
  private final LoadPlan plan;
  private final RunStore store;
  private final Execution execution;
  private final Consumer<SQLWarning> warnings;
  private final StagedAppend append;
  private final Tally tally = new Tally();
  private volatile RunRecord record;

  public Load(LoadPlan plan, RunStore store, Execution execution, Consumer<SQLWarning> warnings) {
    this.plan = plan;
    this.store = store;
    this.execution = execution;
    this.warnings = warnings;
    this.append =
        new StagedAppend(
            plan.server(),
            plan.target().name(),
            plan.contract().written(),
            plan.settings(),
            execution.cancellation());
    Instant start = RunStore.now();
    this.record =
        new RunRecord(
            RunRecord.FORMAT_VERSION,
            RunRecord.newRunId(start),
            plan.entity(),
            plan.label(),
            "append",
            "staged",
            Words.of(plan.contract().severity()),
            /* dryRun= */ false,
            /* loadKey= */ null,
            append.staging().toString(),
            start,
            RunRecord.Progress.STARTED);
  }

  /** How the run stands, also if it could not be stored. */
  public RunRecord record() {
    return record;
  }

  /** Returns the accepted rows, or throws with the run's id and the target's state. */
  public long run(Supplier<BatchStream> source) {
    try (Cleanup cleanup = new Cleanup()) {
      RunWriter writer = null;
      try {
        writer = cleanup.own(store.open(record));
        writer.write(record);
        stage(source, writer);
        publish(writer);
      } catch (RuntimeException | Error e) {
        throw fail(e, writer);
      }
      succeed(writer);
      return append.rows();
    }
  }

  private void stage(Supplier<BatchStream> source, RunWriter writer) {
    KeyProbe probe = new KeyProbe(plan.server(), plan.target(), execution);
    Supplier<BatchStream> gated =
        () -> {
          Gate gate =
              new Gate(
                  plan.contract(), probe::findAmong, tally, writer::reject, execution.allocator());
          return new GatedStream(new ReadAhead("fetch", source, execution), gate);
        };
    try (BatchStream accepted = new ReadAhead("gate", gated, execution)) {
      sendAll(accepted);
    }
    append.verify();
  }

  private void sendAll(BatchStream accepted) {
    try {
      while (true) {
        try (Batch batch = accepted.next()) {
          if (batch == null) {
            return;
          }
          append.send(batch);
        }
      }
    } catch (RuntimeException | Error e) {
      execution.cancellation().cancel(execution.explain(e));
      throw e;
    }
  }

  private void publish(RunWriter writer) {
    execution.cancellation().check();
    // The rejects and the intent reach the disk first, so a crash from here on never reads as
    // untouched.
    advance(Status.RUNNING, TargetState.UNKNOWN, null);
    writer.write(record);
    append.publish();
  }

  private void succeed(RunWriter writer) {
    Status status =
        tally.rejected() > 0
            ? Status.REJECTED
            : tally.warnings().isEmpty() ? Status.SUCCESS : Status.SUCCESS_WITH_WARNINGS;
    advance(status, TargetState.PUBLISHED, null);
    if (tally.rejected() > 0) {
      warnings.accept(
          ErrorCode.ROWS_REJECTED.warning(
              "%s of %s rejected: %s. See SELECT * FROM floe.rejected WHERE run_id = '%s'."
                  .formatted(
                      tally.rejected(),
                      Tally.rowCount(tally.rows()),
                      Tally.describe(tally.errors()),
                      record.runId())));
    }
    if (!tally.warnings().isEmpty()) {
      warnings.accept(
          ErrorCode.VIOLATIONS_LOADED.warning(
              "Rows were loaded despite " + Tally.describe(tally.warnings()) + "."));
    }
    tidyUp(writer);
  }

  private FloeException fail(Throwable thrown, @Nullable RunWriter writer) {
    // A cancel that comes during publication must not hide that its outcome is unknown.
    FloeException cause =
        FloeException.within(thrown)
            .filter(known -> known.code() == ErrorCode.OUTCOME_UNKNOWN)
            .orElseGet(() -> execution.explain(thrown));
    Status status = cause.code() == ErrorCode.LOAD_ABORTED ? Status.ABORTED : Status.FAILED;
    TargetState state =
        cause.code() == ErrorCode.OUTCOME_UNKNOWN ? TargetState.UNKNOWN : TargetState.UNTOUCHED;
    FloeException told =
        cause.after(
            "Run %s into %s %s; the target's state is %s"
                .formatted(
                    record.runId(),
                    plan.label(),
                    status == Status.ABORTED ? "was aborted" : "failed",
                    state));
    advance(status, state, told.getMessage());
    tidyUp(writer);
    return told;
  }

  /** The outcome is settled, so what fails from here on is only a warning. */
  private void tidyUp(@Nullable RunWriter writer) {
    if (writer != null) {
      warnIfFails(
          () -> writer.write(record),
          "The run's outcome, " + record.progress().status() + ", is not on record.");
    }
    warnIfFails(
        append::discard,
        "The staging table " + append.staging() + " may be left over, and can be dropped.");
  }

  private void warnIfFails(Runnable step, String consequence) {
    try {
      step.run();
    } catch (FloeException e) {
      warnings.accept(ErrorCode.CLEANUP_FAILED.warning(consequence + " " + e.problem()));
    }
  }

  private void advance(Status status, TargetState state, @Nullable String error) {
    RunRecord.Counts counts =
        new RunRecord.Counts(
            tally.rows(),
            state == TargetState.UNTOUCHED ? 0 : append.rows(),
            tally.rejected(),
            sum(tally.warnings()),
            sum(tally.errors()));
    record =
        record.with(
            new RunRecord.Progress(
                status, state, counts, status == Status.RUNNING ? null : RunStore.now(), error));
  }

  private static long sum(Map<Violation, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }
}
