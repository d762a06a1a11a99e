package io.floe.sql.catalog;

import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.run.RunRecord;
import io.floe.run.StoredReject;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables of the schema {@code floe}. */
enum RunTable {
  RUNS,
  LAST_RUN,
  REJECTED;

  private static final List<Column> RUN_COLUMNS =
      List.of(
          text("run_id"),
          text("entity"),
          text("target"),
          text("status"),
          text("target_state"),
          text("write_mode"),
          text("publish"),
          text("severity"),
          new Column("dry_run", ColumnType.BOOLEAN, false),
          new Column("load_key", ColumnType.TEXT, true),
          count("rows_total"),
          count("accepted_total"),
          count("rejected_total"),
          count("warnings_total"),
          count("errors_total"),
          new Column("started_at", ColumnType.timestamp(6), false),
          new Column("finished_at", ColumnType.timestamp(6), true),
          new Column("duration_ms", ColumnType.signed(64), true),
          new Column("error", ColumnType.TEXT, true));

  private static final List<Column> REJECT_COLUMNS =
      List.of(
          text("run_id"),
          text("entity"),
          text("target"),
          new Column("rejected_at", ColumnType.timestamp(6), false),
          new Column("dry_run", ColumnType.BOOLEAN, false),
          count("row_index"),
          text("errors"),
          text("row_data"));

  List<Column> columns() {
    return this == REJECTED ? REJECT_COLUMNS : RUN_COLUMNS;
  }

  static @Nullable Object[] row(RunRecord run) {
    RunRecord.Progress progress = run.progress();
    RunRecord.Counts counts = progress.counts();
    Instant finished = progress.finishedAt();
    return new @Nullable Object[] {
      run.runId(),
      run.entity(),
      run.target(),
      progress.status().toString(),
      progress.targetState().toString(),
      run.writeMode(),
      run.publish(),
      run.severity(),
      run.dryRun(),
      run.loadKey(),
      counts.rowsTotal(),
      counts.acceptedTotal(),
      counts.rejectedTotal(),
      counts.warningsTotal(),
      counts.errorsTotal(),
      utc(run.startedAt()),
      finished == null ? null : utc(finished),
      finished == null ? null : Duration.between(run.startedAt(), finished).toMillis(),
      progress.error()
    };
  }

  static @Nullable Object[] row(RunRecord run, StoredReject reject) {
    return new Object[] {
      run.runId(),
      run.entity(),
      run.target(),
      utc(reject.rejectedAt()),
      run.dryRun(),
      reject.rowIndex(),
      reject.errorsJson(),
      reject.rowDataJson()
    };
  }

  private static LocalDateTime utc(Instant instant) {
    return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  private static Column text(String name) {
    return new Column(name, ColumnType.TEXT, false);
  }

  private static Column count(String name) {
    return new Column(name, ColumnType.signed(64), false);
  }
}
