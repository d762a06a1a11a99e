package io.floe.ledger.clickhouse;

import io.floe.ledger.Intent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The leases, turns, intents and staging tables at one moment, and any other entries that were read
 * with them.
 */
final class LiveEntries {
  private final List<Entry> entries;
  private final Set<String> living = new HashSet<>();
  private final List<String> expired = new ArrayList<>();

  LiveEntries(List<Entry> entries) {
    this.entries = entries;
    for (Entry lease : of(Kind.LEASE)) {
      (lease.age().toMillis() <= lease.as(Lease.Stored.class).lengthMs() ? living : expired)
          .add(lease.key());
    }
  }

  List<Entry> of(Kind kind) {
    return entries.stream().filter(entry -> kind.has(entry.key())).toList();
  }

  boolean lives(String lease) {
    return living.contains(Kind.LEASE.key(lease));
  }

  List<Intent> intents() {
    return of(Kind.INTENT).stream().map(entry -> entry.as(Intent.class)).toList();
  }

  /** What removes the leases that have run out, and the turns that no living run has asked for. */
  List<Change> revocations() {
    return Stream.concat(
            expired.stream(),
            of(Kind.TURN).stream()
                .filter(turn -> !lives(turn.as(Turns.Request.class).lease()))
                .map(Entry::key))
        .map(Change::remove)
        .toList();
  }
}
