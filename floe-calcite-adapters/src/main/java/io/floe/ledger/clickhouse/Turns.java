package io.floe.ledger.clickhouse;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.floe.batch.Cancellation;
import io.floe.ledger.StoredJson;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Gives a turn to one statement at a time, in the order in which they asked. Each writes its claim
 * and then reads all others, so of two that claim at once, at least one sees the other. The later
 * one steps back until it is first in line.
 */
final class Turns {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  private final Lease lease;
  private final Entries entries;

  /**
   * Its entry. No field is renamed or removed.
   *
   * @param claims whether it has the turn, or is finding that out
   * @param askedAt null in its first version, whose own time it is
   */
  record Request(
      int formatVersion, String subject, String lease, boolean claims, @Nullable Instant askedAt) {}

  /** A turn that is held, with what was read when it was given. */
  record Turn(Lease lease, String key, LiveEntries seen) implements AutoCloseable {
    @Override
    public void close() {
      lease.defer(List.of(Change.remove(key)));
    }
  }

  private record Queued(String key, boolean claims, Instant askedAt) {}

  Turns(Lease lease, Entries entries) {
    this.lease = lease;
    this.entries = entries;
  }

  /** Tables of one name share a turn on every server, since two URLs may lead to the same one. */
  Turn awaitTable(String table, Cancellation cancellation) {
    return await("table " + table, List.of(), cancellation);
  }

  /** The run's entry is read along, if it has one. */
  Turn awaitRunId(String runId) {
    return await("run " + runId, List.of(Kind.RUN.key(runId)), entries.cancellation());
  }

  /** For a purge or an import. */
  Turn awaitHistory() {
    return await("history", List.of(), entries.cancellation());
  }

  /**
   * As {@link Entries#live}. A lease that has run out is removed first, so that no clock which is
   * set back revives it.
   */
  LiveEntries look(Collection<String> keys) {
    LiveEntries live = entries.live(keys);
    while (!live.revocations().isEmpty()) {
      lease.write(live.revocations());
      live = entries.live(keys);
    }
    return live;
  }

  private Turn await(String subject, Collection<String> keys, Cancellation cancellation) {
    String key = Kind.TURN.key(UUID.randomUUID().toString());
    Stopwatch waited = Stopwatch.createStarted();
    try {
      write(key, subject, true, null);
      while (true) {
        LiveEntries live = look(keys);
        lease.check();
        List<Queued> line = lineFor(subject, live);
        Queued own =
            line.stream()
                .filter(queued -> queued.key.equals(key))
                .findFirst()
                .orElseThrow(lease::expired);
        boolean isClaimed = line.stream().anyMatch(other -> other.claims && !other.equals(own));
        boolean isFirst = line.get(0).equals(own);
        if (own.claims && isFirst && !isClaimed) {
          return new Turn(lease, key, live);
        }
        if (own.claims != isFirst) {
          write(key, subject, isFirst, own.askedAt);
        } else {
          cancellation.pause(
              Comparators.max(
                  SHORTEST_PAUSE, Comparators.min(waited.elapsed().dividedBy(10), LONGEST_PAUSE)));
        }
      }
    } catch (RuntimeException e) {
      lease.defer(List.of(Change.remove(key)));
      throw e;
    }
  }

  private void write(String key, String subject, boolean claims, @Nullable Instant askedAt) {
    lease.write(
        List.of(
            Change.put(
                key,
                new Request(StoredJson.FORMAT_VERSION, subject, lease.id(), claims, askedAt))));
  }

  private static List<Queued> lineFor(String subject, LiveEntries live) {
    List<Queued> line = new ArrayList<>();
    for (Entry entry : live.of(Kind.TURN)) {
      Request request = entry.as(Request.class);
      if (request.subject.equals(subject) && live.lives(request.lease)) {
        line.add(
            new Queued(
                entry.key(),
                request.claims,
                requireNonNullElse(request.askedAt, entry.writtenAt())));
      }
    }
    line.sort(Comparator.comparing(Queued::askedAt).thenComparing(Queued::key));
    return line;
  }
}
