package io.floe.ledger.clickhouse;

import com.google.common.collect.Lists;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.ledger.StoredJson;
import io.floe.ledger.TargetId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The outstanding rejects. Each entity and table has one entry, which lists its parts and their
 * rows.
 */
class OutstandingEntries implements OutstandingRejects {
  private final Entries entries;

  /** Its entry. No field is renamed or removed. */
  record Stored(int formatVersion, List<Listed> parts) {}

  /** Likewise. */
  record Listed(Part part, RejectList rejects) {}

  OutstandingEntries(Entries entries) {
    this.entries = entries;
  }

  @Override
  public List<List<Part>> all() {
    return stored()
        .flatMap(
            listed -> OutstandingRejects.byServer(Lists.transform(listed, Listed::part)).stream())
        .toList();
  }

  @Override
  public List<Part> partsOf(TargetId target, String entity) {
    return listed(target.table(), entity).stream()
        .map(Listed::part)
        .filter(part -> part.targetId().isSameAs(target))
        .toList();
  }

  @Override
  public RejectReader read(Part part) {
    return new RejectTable(entries)
        .read(
            listed(part.table(), part.entity()).stream()
                .filter(listed -> listed.part.equals(part))
                .map(Listed::rejects)
                .findFirst());
  }

  /** The lists that are outstanding, and so outlast their runs. */
  List<RejectList> lists() {
    return stored().flatMap(List::stream).map(Listed::rejects).toList();
  }

  List<Listed> listed(String table, String entity) {
    return entries
        .get(keyOf(table, entity))
        .map(entry -> entry.as(Stored.class).parts)
        .orElse(List.of());
  }

  static String keyOf(String table, String entity) {
    return Kind.OUTSTANDING.key(StoredJson.digest(table, entity));
  }

  private Stream<List<Listed>> stored() {
    return entries.all(Kind.OUTSTANDING, "1").stream()
        .sorted(Comparator.comparing(Entry::key))
        .map(entry -> entry.as(Stored.class).parts);
  }
}
