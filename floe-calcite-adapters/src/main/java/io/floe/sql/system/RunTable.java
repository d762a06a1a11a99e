package io.floe.sql.system;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.floe.batch.Cleanup;
import io.floe.ledger.Ledger;
import io.floe.ledger.RejectRows;
import io.floe.ledger.RunRecord;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables of the schema {@code floe} that show runs, with their columns and rows. */
public enum RunTable {
  RUNS,
  LAST_RUN,
  REJECTED,
  VIOLATIONS;

  private static final List<Column> RUN_COLUMNS =
      List.of(
          Column.text("run_id"),
          Column.text("entity"),
          Column.text("target"),
          Column.text("status"),
          Column.text("target_state"),
          Column.text("write_mode"),
          Column.text("publish"),
          Column.text("severity"),
          new Column("dry_run", ColumnType.BOOLEAN, false),
          new Column("load_key", ColumnType.TEXT, true),
          Column.count("rows_total"),
          Column.count("accepted_total"),
          Column.count("rejected_total"),
          Column.count("warnings_total"),
          Column.count("errors_total"),
          new Column("started_at", ColumnType.timestamp(6), false),
          new Column("finished_at", ColumnType.timestamp(6), true),
          new Column("duration_ms", ColumnType.signed(64), true),
          new Column("error", ColumnType.TEXT, true));

  private static final List<Column> VIOLATION_COLUMNS =
      List.of(
          Column.text("run_id"),
          Column.text("entity"),
          Column.text("rule_name"),
          new Column("column_name", ColumnType.TEXT, true),
          Column.text("severity"),
          Column.count("violations"));

  /** Those runs, in the shape of {@code floe.runs}. */
  public static Relation of(List<RunRecord> runs) {
    return RowsRelation.of(RUN_COLUMNS, Lists.transform(runs, RunTable::row));
  }

  List<Column> columns() {
    return switch (this) {
      case RUNS, LAST_RUN -> RUN_COLUMNS;
      case REJECTED -> RejectRows.COLUMNS;
      case VIOLATIONS -> VIOLATION_COLUMNS;
    };
  }

  /** The last argument holds the one file that is open. */
  Iterator<@Nullable Object[]> rows(RunRecord run, Ledger ledger, Cleanup reading) {
    reading.close();
    return switch (this) {
      case RUNS, LAST_RUN -> Iterators.singletonIterator(row(run));
      case REJECTED -> RejectRows.of(run, reading.own(ledger.rejects(run)));
      case VIOLATIONS ->
          Iterators.transform(
              run.progress().violations().iterator(),
              count ->
                  new @Nullable Object[] {
                    run.runId(),
                    run.entity(),
                    count.rule(),
                    count.column(),
                    count.severity(),
                    count.violations()
                  });
    };
  }

  private static @Nullable Object[] row(RunRecord run) {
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

  private static LocalDateTime utc(Instant instant) {
    return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }
}
