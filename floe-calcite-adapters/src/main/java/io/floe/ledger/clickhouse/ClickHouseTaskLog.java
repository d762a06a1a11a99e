package io.floe.ledger.clickhouse;

import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredReject;
import io.floe.ledger.TaskLog;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes an attempt's rows into lists that no entry names. They go when their run is purged. */
final class ClickHouseTaskLog implements TaskLog {
  private final RejectTable.Appender rejected;
  private final RejectTable.Appender warned;

  /** Where a load's own rejects are, and what each of its rows says of it. */
  record Place(RejectList list, String entity, String target, boolean dryRun) {}

  /** Each is null if it has no rows. */
  record HandedOver(@Nullable RejectList rejected, @Nullable RejectList warned) {}

  ClickHouseTaskLog(RejectTable table, Place place) {
    this.rejected = table.appender(place.list.sibling(), place.entity, place.target, place.dryRun);
    this.warned = table.appender(place.list.sibling(), place.entity, place.target, place.dryRun);
  }

  @Override
  public void reject(RejectedRow row) {
    rejected.add(StoredReject.of(row));
  }

  @Override
  public void warn(long index, List<Violation> errors) {
    warned.add(StoredReject.of(new RejectedRow(index, errors, Map.of())));
  }

  @Override
  public String handOver() {
    return StoredJson.text(
        new HandedOver(rejected.flushed().orElse(null), warned.flushed().orElse(null)));
  }
}
