package io.floe.ledger.clickhouse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.floe.ledger.OutstandingLog;
import io.floe.ledger.RejectReader;
import io.floe.ledger.RunRecord;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredReject;
import io.floe.ledger.TargetId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Changes outstanding rejects under a lease. New rows are written before the entry that names them,
 * and old ones deleted after it.
 */
final class OutstandingChanges extends OutstandingEntries implements OutstandingLog {
  private final Entries entries;
  private final RejectTable rejects;
  private final Lease lease;
  private final String runId;

  OutstandingChanges(Entries entries, Lease lease, String runId) {
    super(entries);
    this.entries = entries;
    this.rejects = new RejectTable(entries);
    this.lease = lease;
    this.runId = runId;
  }

  @Override
  public Part add(RunRecord run, TargetId target) {
    Part part = Part.of(run, target);
    replace(
        part,
        Optional.of(rejects.copy(new StoredRuns(entries).rejectsOf(run).orElseThrow(), runId)));
    return part;
  }

  @Override
  public void retain(Part part, Predicate<StoredReject> stays) {
    try (RejectReader all = read(part)) {
      store(part, Iterators.filter(all, stays::test));
    }
  }

  @Override
  public void remove(Part part) {
    replace(part, Optional.empty());
  }

  /** Gives the part those rejects, whether or not it had any. */
  void store(Part part, Iterator<StoredReject> rows) {
    RejectTable.Appender list =
        rejects.appender(rejects.newList(runId), part.entity(), part.target(), false);
    rows.forEachRemaining(list::add);
    replace(part, list.flushed());
  }

  private void replace(Part part, Optional<RejectList> list) {
    List<Listed> parts = new ArrayList<>(listed(part.table(), part.entity()));
    int place = Iterables.indexOf(parts, listed -> listed.part().id().equals(part.id()));
    Optional<Listed> old = place < 0 ? Optional.empty() : Optional.of(parts.remove(place));
    list.ifPresent(rows -> parts.add(place < 0 ? parts.size() : place, new Listed(part, rows)));
    String key = keyOf(part.table(), part.entity());
    lease.write(
        List.of(
            parts.isEmpty()
                ? Change.remove(key)
                : Change.put(key, new Stored(StoredJson.FORMAT_VERSION, parts))));
    // While their run is on record, they are left to its purge.
    old.map(Listed::rejects)
        .filter(rows -> entries.get(Kind.RUN.key(rows.runId())).isEmpty())
        .ifPresent(rejects::delete);
  }
}
