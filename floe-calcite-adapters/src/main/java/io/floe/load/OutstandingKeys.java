package io.floe.load;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.gate.KeyColumns;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.key.KeyIndex;
import io.floe.ledger.OutstandingLog;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.load.plan.LoadPlan;
import io.floe.load.task.StageFindings;
import io.floe.type.Column;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/**
 * The keys that an entity's earlier runs left outstanding, and what one load learns of them. They
 * are read when first needed.
 */
final class OutstandingKeys implements AutoCloseable {
  /** With more, a source is read whole and its rows are picked here. */
  private static final int MOST_LISTED = 10_000;

  private final OutstandingRejects ledger;
  private final List<OutstandingRejects.Part> parts;
  private final List<String> key;
  private final List<ColumnMapping> mappings;
  private final Execution execution;
  private final Cleanup indexes = new Cleanup();
  private final Supplier<KeyIndex> all = Suppliers.memoize(this::read);
  private final Supplier<KeyIndex> met = Suppliers.memoize(this::newIndex);
  private final Supplier<KeyIndex> present = Suppliers.memoize(this::newIndex);
  private boolean hasMet;

  /** The load has its table's turn, unless it is a dry run. */
  OutstandingKeys(LoadPlan plan, OutstandingRejects ledger, Execution execution) {
    this.ledger = ledger;
    this.parts = plan.hasKey() ? ledger.partsOf(plan.target(), plan.identity().name()) : List.of();
    this.key = plan.contract().schema().primaryKey();
    this.mappings =
        plan.keyMappings().stream()
            .map(mapping -> mapping.ofCastText(key.indexOf(mapping.name())))
            .toList();
    this.execution = execution;
  }

  boolean isEmpty() {
    return parts.isEmpty();
  }

  BitSet rowsAmong(KeyColumns keys) {
    return isEmpty() ? new BitSet() : keys.rowsIn(all.get());
  }

  /** Absent if they are too many to ask a source for. */
  Optional<List<Map<String, String>>> listed() {
    Set<Map<String, String>> keys = new LinkedHashSet<>();
    for (OutstandingRejects.Part part : parts) {
      try (RejectReader rejects = ledger.read(part)) {
        while (keys.size() <= MOST_LISTED && rejects.hasNext()) {
          Optional.ofNullable(requireNonNull(rejects.next()).key())
              .filter(text -> text.keySet().equals(Set.copyOf(key)))
              .ifPresent(keys::add);
        }
      }
    }
    return keys.size() > MOST_LISTED ? Optional.empty() : Optional.of(List.copyOf(keys));
  }

  /** Takes keys that the gate has judged, and so accepted or rejected anew. */
  void meet(KeyColumns keys) {
    BitSet rows = rowsAmong(keys);
    if (!rows.isEmpty()) {
      keys.addTo(met.get(), rows);
      hasMet = true;
    }
  }

  /** Takes keys that the source still has. */
  void findPresent(KeyColumns keys) {
    if (!isEmpty()) {
      keys.addTo(present.get(), rowsAmong(keys));
    }
  }

  /** The flag says that it has seen all the keys of its source, or of its range. */
  Map<String, StageFindings.Sightings> sightings(boolean knowsAllPresent) {
    Map<String, StageFindings.Sightings> byPart = new HashMap<>();
    for (OutstandingRejects.Part part :
        hasMet || knowsAllPresent ? parts : List.<OutstandingRejects.Part>of()) {
      BitSet judged = new BitSet();
      BitSet absent = new BitSet();
      scan(
          part,
          (keys, first) -> {
            keys.rowsIn(met.get()).stream().forEach(row -> judged.set(first + row));
            if (knowsAllPresent) {
              BitSet found = keys.rowsIn(present.get());
              keys.usable().stream()
                  .filter(row -> !found.get(row))
                  .forEach(row -> absent.set(first + row));
            }
          });
      byPart.put(part.id(), StageFindings.Sightings.of(judged, absent));
    }
    return byPart;
  }

  /** For a published load that has looked for every one of them. */
  void resolveAll(OutstandingLog log) {
    parts.forEach(log::remove);
  }

  /** For any other published load. */
  void resolve(OutstandingLog log, Map<String, StageFindings.Sightings> sightings) {
    for (OutstandingRejects.Part part : parts) {
      BitSet resolved =
          Optional.ofNullable(sightings.get(part.id()))
              .map(StageFindings.Sightings::resolved)
              .orElseGet(BitSet::new);
      if (!resolved.isEmpty()) {
        AtomicInteger place = new AtomicInteger();
        log.retain(part, reject -> !resolved.get(place.getAndIncrement()));
      }
    }
  }

  @Override
  public void close() {
    indexes.close();
  }

  private KeyIndex newIndex() {
    return indexes.own(new KeyIndex(execution.allocator()));
  }

  private KeyIndex read() {
    KeyIndex index = newIndex();
    parts.forEach(part -> scan(part, (keys, first) -> keys.addTo(index, keys.usable())));
    return index;
  }

  /** Hands over a part's keys in batches, each with the place of its first. */
  private void scan(OutstandingRejects.Part part, ObjIntConsumer<KeyColumns> use) {
    RejectReader rejects = ledger.read(part);
    try (BatchStream texts =
        new RowBatcher(
            Lists.transform(key, Column::text),
            Iterators.transform(rejects, reject -> KeyColumns.rowOf(reject.key(), key)),
            rejects::close,
            execution)) {
      AtomicInteger done = new AtomicInteger();
      texts.forEach(
          batch ->
              KeyColumns.cast(
                  mappings,
                  batch,
                  execution.allocator(),
                  keys -> {
                    use.accept(keys, done.getAndAdd(batch.rows()));
                    return true;
                  }));
    }
  }
}
