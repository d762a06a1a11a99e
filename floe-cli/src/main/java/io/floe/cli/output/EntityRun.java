package io.floe.cli.output;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;

/** A row of {@code floe.runs}. */
public record EntityRun(
    String entity,
    String target,
    String status,
    String targetState,
    boolean dryRun,
    Counts counts,
    Instant startedAt,
    Duration duration,
    Optional<Notice> error) {

  /** Warnings and errors count violations, not rows. */
  record Counts(long rows, long accepted, long rejected, long warnings, long errors) {
    static final Counts NONE = new Counts(0, 0, 0, 0, 0);

    Counts plus(Counts other) {
      return new Counts(
          rows + other.rows,
          accepted + other.accepted,
          rejected + other.rejected,
          warnings + other.warnings,
          errors + other.errors);
    }
  }

  boolean isRunning() {
    return status.equals("running");
  }

  boolean isSkipped() {
    return status.equals("skipped");
  }

  /** Whether its rows reached the target. */
  boolean isPublished() {
    return targetState.equals("published") && !dryRun;
  }

  public Instant finishedAt() {
    return startedAt.plus(duration);
  }

  public static EntityRun read(ResultSet row) throws SQLException {
    return new EntityRun(
        row.getString("entity"),
        row.getString("target"),
        row.getString("status"),
        row.getString("target_state"),
        row.getBoolean("dry_run"),
        new Counts(
            row.getLong("rows_total"),
            row.getLong("accepted_total"),
            row.getLong("rejected_total"),
            row.getLong("warnings_total"),
            row.getLong("errors_total")),
        row.getObject("started_at", LocalDateTime.class).toInstant(ZoneOffset.UTC),
        Duration.ofMillis(row.getLong("duration_ms")),
        Optional.ofNullable(row.getString("error")).map(Notice::of));
  }
}
