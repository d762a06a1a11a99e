package io.floe.run;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One entity's part in one run, as {@code record.json} stores it. A field may be added, but none is
 * renamed or removed within a format version.
 *
 * @param stagingTable where its batches went, so that a leftover can be told from a live one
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
    String stagingTable,
    Instant startedAt,
    Progress progress) {
  public static final int FORMAT_VERSION = 1;

  /** The part that changes as the run goes on. */
  public record Progress(
      Status status,
      TargetState targetState,
      Counts counts,
      @Nullable Instant finishedAt,
      @Nullable String error) {
    public static final Progress STARTED =
        new Progress(Status.RUNNING, TargetState.UNTOUCHED, new Counts(0, 0, 0, 0, 0), null, null);
  }

  /** Warnings and errors count violations, not rows. */
  public record Counts(
      long rowsTotal,
      long acceptedTotal,
      long rejectedTotal,
      long warningsTotal,
      long errorsTotal) {}

  /** The start in UTC, and a random suffix. */
  public static String newRunId(Instant start) {
    return start.truncatedTo(ChronoUnit.SECONDS).toString().replace(':', '-')
        + "-"
        + UUID.randomUUID().toString().substring(0, 8);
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
        stagingTable,
        startedAt,
        next);
  }
}
