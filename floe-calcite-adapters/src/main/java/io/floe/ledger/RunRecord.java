package io.floe.ledger;

import io.floe.error.ErrorCode;
import io.floe.error.TargetState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entity's part in one run, as {@code record.json} stores it. A field may be added, but none is
 * renamed or removed within a format version.
 *
 * @param lease by which the ledger tells whether its process still lives
 */
public record RunRecord(
    int formatVersion,
    String runId,
    String entity,
    String target,
    String writeMode,
    String publish,
    String severity,
    boolean dryRun,
    @Nullable String loadKey,
    String lease,
    Instant startedAt,
    Progress progress) {
  public static final int FORMAT_VERSION = StoredJson.FORMAT_VERSION;

  /** To the microsecond, which every reader of these times can hold. */
  public static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MICROS);
  }

  /** The part that changes as the run goes on. */
  public record Progress(
      RunStatus status,
      TargetState targetState,
      Counts counts,
      List<RuleCount> violations,
      @Nullable Instant finishedAt,
      @Nullable String error) {
    public static final Progress STARTED =
        new Progress(
            RunStatus.RUNNING,
            TargetState.UNTOUCHED,
            new Counts(0, 0, 0, 0, 0),
            List.of(),
            null,
            null);
  }

  /** Warnings and errors count violations, not rows. */
  public record Counts(
      long rowsTotal,
      long acceptedTotal,
      long rejectedTotal,
      long warningsTotal,
      long errorsTotal) {}

  /** How often one rule was broken in one column. */
  public record RuleCount(
      String rule,
      @Nullable String column,
      @Nullable String source,
      String severity,
      long violations) {
    public RuleCount plus(RuleCount more) {
      return new RuleCount(rule, column, source, severity, violations + more.violations);
    }
  }

  public RunRecord with(Progress next) {
    return new RunRecord(
        formatVersion,
        runId,
        entity,
        target,
        writeMode,
        publish,
        severity,
        dryRun,
        loadKey,
        lease,
        startedAt,
        next);
  }

  public boolean hasFinishedBefore(Instant moment) {
    return progress.finishedAt != null && progress.finishedAt.isBefore(moment);
  }

  /** As it reads once a later run has finished its publication. */
  public RunRecord published() {
    Counts counts = progress.counts;
    return with(
        new Progress(
            RunStatus.ofPublished(counts.rejectedTotal, counts.warningsTotal),
            TargetState.PUBLISHED,
            counts,
            progress.violations,
            now(),
            null));
  }

  /**
   * As it reads once a later run has found that it changed nothing, or that this cannot be told.
   */
  public RunRecord settled(TargetState state, String error) {
    Counts all = progress.counts;
    Counts counts =
        state == TargetState.UNTOUCHED
            ? new Counts(all.rowsTotal, 0, all.rejectedTotal, all.warningsTotal, all.errorsTotal)
            : all;
    return with(
        new Progress(
            RunStatus.FAILED, state, counts, progress.violations, progress.finishedAt, error));
  }

  /** As it reads once its lease has ended with no outcome stored. */
  public RunRecord died(Instant lastSeen) {
    String error =
        ErrorCode.RUN_DIED.label()
            + ": Run %s has no outcome on record: its process was stopped, or could not write the ledger; the target's state is %s. %s"
                .formatted(
                    runId,
                    progress.targetState,
                    progress.targetState == TargetState.UNTOUCHED
                        ? "Run the load again."
                        : "CALL floe.recover() settles a staged load. If the state stays so, look for the rows in "
                            + target
                            + " before loading them again.");
    return with(
        new Progress(
            RunStatus.FAILED,
            progress.targetState,
            progress.counts,
            progress.violations,
            lastSeen,
            error));
  }
}
