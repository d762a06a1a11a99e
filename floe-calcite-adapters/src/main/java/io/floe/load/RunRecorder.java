package io.floe.load;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.floe.batch.Violation;
import io.floe.config.option.Keywords;
import io.floe.config.option.Options;
import io.floe.config.option.PublishMode;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import io.floe.gate.rule.Rule;
import io.floe.gate.rule.Tally;
import io.floe.ledger.EntityLog;
import io.floe.ledger.Report;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.load.plan.LoadIdentity;
import io.floe.load.plan.LoadPlan;
import java.sql.SQLWarning;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one entity's run record as its load goes on. One thread uses it at a time. */
final class RunRecorder {
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(1);

  /** A first batch with fewer rows is most likely the last, and its outcome is soon written. */
  private static final int FEW_ROWS = 100;

  private final Run run;
  private final LoadIdentity identity;
  private final Consumer<SQLWarning> warnings;
  private final List<String> ruleOrder;
  private final Tally tally = new Tally();
  private final Stopwatch sinceWritten = Stopwatch.createStarted();
  private boolean hasShownProgress;
  private RunRecord record;
  private @Nullable EntityLog writer;

  RunRecorder(
      Run run, LoadIdentity identity, PublishMode publish, List<Rule> rules, Instant start) {
    this.ruleOrder = Lists.transform(rules, Rule::name);
    this.run = run;
    this.identity = identity;
    this.warnings = run.context().warnings();
    Options options = identity.options();
    this.record =
        new RunRecord(
            RunRecord.FORMAT_VERSION,
            run.id(),
            identity.name(),
            identity.label(),
            Keywords.of(identity.mode()),
            Keywords.of(publish),
            Keywords.of(options.severity()),
            options.dryRun(),
            options.loadKey().orElse(null),
            run.log().lease(),
            start,
            RunRecord.Progress.STARTED);
  }

  Tally tally() {
    return tally;
  }

  RunRecord record() {
    return record;
  }

  EntityLog writer() {
    return requireNonNull(writer);
  }

  void start() {
    run.started(record);
    writer = run.log().open(record);
    writer.write(record, false);
  }

  /**
   * Lets other connections see the first batch's counts and rejects, and then those of each second.
   */
  void progress() {
    boolean isDue =
        sinceWritten.elapsed().compareTo(PROGRESS_INTERVAL) >= 0
            || (!hasShownProgress
                && tally.rows() >= Math.min(FEW_ROWS, identity.options().batchRows()));
    if (tally.rows() > 0 && isDue) {
      hasShownProgress = true;
      advance(RunStatus.RUNNING, TargetState.UNTOUCHED, null);
      writer().writeProgress(record);
      sinceWritten.reset().start();
    }
  }

  /**
   * The rejects and the intent reach the disk first, so a crash from here on never reads as
   * untouched.
   */
  void intendToPublish() {
    advance(RunStatus.RUNNING, TargetState.UNKNOWN, null);
    writer().write(record, true);
  }

  void skipped(String reason) {
    advance(RunStatus.SKIPPED, TargetState.UNTOUCHED, null);
    warnings.accept(ErrorCode.LOAD_SKIPPED.warning("Nothing was loaded: " + reason + "."));
  }

  void succeeded(TargetState state) {
    advance(RunStatus.ofPublished(tally.rejected(), sum(tally.warnings())), state, null);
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
    if (record.dryRun()) {
      warnings.accept(
          ErrorCode.DRY_RUN.warning(
              "This was a dry run: nothing was written to " + identity.label() + "."));
    }
  }

  /**
   * Returns the failure with the run's id and the target's state. The flag is as {@link
   * Publication#isOpen}.
   */
  FloeException failed(FloeException cause, TargetState state, boolean isOpen) {
    FloeException outcome =
        switch (state) {
          case PARTIAL ->
              new FloeException(
                  ErrorCode.PARTLY_PUBLISHED,
                  cause.problem(),
                  isOpen
                      ? "Do not load these rows again: once the cause is mended, CALL floe.recover() or the next load of "
                          + identity.label()
                          + " publishes the rest"
                      : "Remove this load's rows from "
                          + identity.label()
                          + " and from its views' tables, before loading them again");
          case UNKNOWN ->
              new FloeException(
                  ErrorCode.OUTCOME_UNKNOWN,
                  "A request that changes it may or may not have taken effect. " + cause.problem(),
                  (isOpen
                          ? "CALL floe.recover() once the server answers, which finds out. If the state stays so, look"
                          : "Look")
                      + " for the rows in "
                      + identity.label()
                      + " before loading them again");
          case UNTOUCHED, PUBLISHED -> cause;
        };
    RunStatus status =
        outcome.code() == ErrorCode.LOAD_ABORTED ? RunStatus.ABORTED : RunStatus.FAILED;
    FloeException told =
        outcome.after(
            "Run %s into %s %s; the target's state is %s"
                .formatted(
                    record.runId(),
                    identity.label(),
                    status == RunStatus.ABORTED ? "was aborted" : "failed",
                    state));
    advance(status, state, told.getMessage());
    return told;
  }

  /** Forgets this try's counts and rejects. The run stays on record as running. */
  void discard() {
    try (EntityLog open = writer()) {
      open.write(record.with(RunRecord.Progress.STARTED), false);
      open.discardRows();
    }
  }

  /** Stores the outcome. It is settled, so what fails here is only a warning. */
  void store() {
    if (writer != null) {
      run.context()
          .warnIfFails(
              () -> writer().write(record, true),
              "The run's outcome, " + record.progress().status() + ", is not on record.");
    }
  }

  void close(Optional<LoadPlan> plan, Report.Details details) {
    run.ended(record, plan);
    if (writer != null) {
      run.context()
          .warnIfFails(
              () -> {
                try (EntityLog open = writer()) {
                  open.write(
                      new Report(
                          run.context().config().header(), record, identity.entity(), details));
                }
              },
              "The run's report was not written.");
    }
  }

  private void advance(RunStatus status, TargetState state, @Nullable String error) {
    long accepted =
        status.isFailure() && state == TargetState.UNTOUCHED ? 0 : tally.rows() - tally.rejected();
    RunRecord.Counts counts =
        new RunRecord.Counts(
            tally.rows(), accepted, tally.rejected(), sum(tally.warnings()), sum(tally.errors()));
    record =
        record.with(
            new RunRecord.Progress(
                status,
                state,
                counts,
                violations(),
                status == RunStatus.RUNNING ? null : RunRecord.now(),
                error));
  }

  /** In the order of checking, then by column. Two messages of one rule count as one. */
  private List<RunRecord.RuleCount> violations() {
    Map<List<@Nullable String>, RunRecord.RuleCount> sums = new LinkedHashMap<>();
    for (Map.Entry<Tally.Broken, Long> count : tally.counts().entrySet()) {
      Violation broken = count.getKey().violation();
      String severity = Keywords.of(count.getKey().severity());
      sums.merge(
          Arrays.asList(broken.rule(), broken.column(), broken.source(), severity),
          new RunRecord.RuleCount(
              broken.rule(), broken.column(), broken.source(), severity, count.getValue()),
          RunRecord.RuleCount::plus);
    }
    return sums.values().stream()
        .sorted(
            Comparator.comparing((RunRecord.RuleCount count) -> ruleOrder.indexOf(count.rule()))
                .thenComparing(count -> nullToEmpty(count.column())))
        .toList();
  }

  private static long sum(Map<Tally.Broken, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }
}
