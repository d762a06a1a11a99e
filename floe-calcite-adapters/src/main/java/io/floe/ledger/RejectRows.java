package io.floe.ledger;

import com.google.common.base.Preconditions;
import com.google.common.collect.Iterators;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.TemporalText;
import java.time.LocalDateTime;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns stored rejects into rows of {@code floe.rejected}. A ClickHouse {@code sink.rejected} has
 * the same columns.
 */
public final class RejectRows {
  public static final List<Column> COLUMNS =
      List.of(
          Column.text("run_id"),
          Column.text("entity"),
          Column.text("target"),
          new Column("rejected_at", ColumnType.timestamp(6), false),
          new Column("dry_run", ColumnType.BOOLEAN, false),
          Column.count("row_index"),
          Column.text("errors"),
          Column.text("row_data"));

  private RejectRows() {}

  public static Iterator<@Nullable Object[]> of(RunRecord run, RejectReader rejects) {
    return of(run.runId(), run.entity(), run.target(), run.dryRun(), rejects);
  }

  public static Iterator<@Nullable Object[]> of(
      OutstandingRejects.Part part, Iterator<StoredReject> rejects) {
    return of(part.runId(), part.entity(), part.target(), false, rejects);
  }

  private static Iterator<@Nullable Object[]> of(
      String runId, String entity, String target, boolean dryRun, Iterator<StoredReject> rejects) {
    return Iterators.transform(
        rejects,
        reject ->
            new Object[] {
              runId,
              entity,
              target,
              timestamp(reject.rejectedAt()),
              dryRun,
              reject.rowIndex(),
              reject.errorsJson(),
              reject.rowDataJson()
            });
  }

  private static LocalDateTime timestamp(String text) {
    Cell cell = new Cell();
    cell.setText(text);
    Preconditions.checkState(TemporalText.parse(cell), "a reject's time is damaged");
    return cell.timestamp();
  }
}
