package io.floe.ledger.clickhouse;

import com.google.common.collect.Comparators;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseErrors;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.StoredJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One statement's right to write the ledger. It begins with the first write, and a thread renews
 * it. A write is either confirmed while the lease lasts, and so seen by whoever later finds the
 * statement dead, or it ends the lease for good and cancels the statement.
 */
final class Lease {
  /** How long a change may wait for another write to take it along. */
  private static final Duration TICK = Duration.ofMillis(200);

  /** With no lease yet, a server that is down is not waited for any longer. */
  private static final Duration FIRST_WRITE = Duration.ofSeconds(10);

  private final String id = UUID.randomUUID().toString();
  private final String runId;
  private final Entries entries;
  private final Duration length;

  /** By key, and guarded by itself. */
  private final Map<String, Change> waiting = new LinkedHashMap<>();

  @SuppressWarnings(
      "ThreadLocalUsage") // Each lease has its own, and only for the length of one call.
  private final ThreadLocal<@Nullable List<Change>> collected = new ThreadLocal<>();

  private final Cancellation ended = new Cancellation();
  private @Nullable EntryWriter writer;

  /** By {@link System#nanoTime}, when the last renewal that is confirmed was first sent. */
  private volatile long renewedAt;

  private volatile boolean hasBegun;
  private volatile boolean isClosing;
  private volatile String lastFailure = "";

  /** Its entry. No field is renamed or removed. */
  record Stored(int formatVersion, String runId, long lengthMs, long number) {}

  Lease(String runId, Entries entries) {
    this.runId = runId;
    this.entries = entries;
    this.length = entries.database().config().lease();
  }

  String id() {
    return id;
  }

  /** It gives up a tenth early, for the difference between clocks. */
  void check() {
    if (hasBegun && sinceRenewal().compareTo(length.minus(length.dividedBy(10))) > 0) {
      lose(expired());
    }
    ended.check();
  }

  /** Returns once they would survive a loss of power, and all that were deferred before. */
  void write(List<Change> changes) {
    List<Change> batch = collected.get();
    if (batch != null) {
      batch.addAll(changes);
      return;
    }
    try {
      check();
      add(changes);
      entries.patiently(() -> flush(false));
    } catch (FloeException e) {
      throw lose(e);
    }
  }

  /** They are written soon, or with the next write. The lease has begun. */
  void defer(List<Change> changes) {
    List<Change> batch = collected.get();
    if (batch != null) {
      batch.addAll(changes);
    } else {
      add(changes);
    }
  }

  /** As {@link RunLog#together}. */
  void together(Runnable writes) {
    List<Change> batch = new ArrayList<>();
    collected.set(batch);
    try {
      writes.run();
    } finally {
      collected.remove();
    }
    if (!batch.isEmpty()) {
      write(batch);
    }
  }

  /** With its last changes. Whatever cannot be written now, others settle as a dead run's. */
  void end(List<Change> changes) {
    isClosing = true;
    try {
      if (hasBegun && !ended.isCancelled()) {
        add(changes);
        add(List.of(Change.remove(Kind.LEASE.key(id))));
        entries.patiently(() -> flush(true));
      }
    } catch (FloeException e) {
      // Also the answer to a last write that was repeated.
      if (e.code() != ErrorCode.LEASE_LOST) {
        throw e;
      }
    } finally {
      ended.cancel();
    }
  }

  private void add(List<Change> changes) {
    synchronized (waiting) {
      for (Change change : changes) {
        waiting.remove(change.key());
        waiting.put(change.key(), change);
      }
    }
  }

  private synchronized boolean flush(boolean isLast) {
    List<Change> changes;
    synchronized (waiting) {
      changes = List.copyOf(waiting.values());
      waiting.clear();
    }
    try {
      check();
      if (writer == null) {
        writer = begin(changes);
      } else if (!changes.isEmpty() || sinceRenewal().compareTo(length.dividedBy(5)) > 0) {
        send(writer, changes);
      }
    } catch (RuntimeException | Error e) {
      // Before any other thread may take its own changes for written.
      FloeException told = entries.database().explain("write", FloeException.from(e));
      ended.cancel(told);
      throw told;
    }
    writer.tidy(isLast);
    return true;
  }

  /** The first write must hold nothing that would do harm if it came again after the run's end. */
  private EntryWriter begin(List<Change> changes) {
    for (boolean isRepeat = false; ; isRepeat = true) {
      LedgerTables tables = entries.database().findOrCreate(ended);
      EntryWriter first =
          new EntryWriter(
              tables,
              Kind.LEASE.key(id),
              number -> new Stored(StoredJson.FORMAT_VERSION, runId, length.toMillis(), number));
      try {
        send(first, changes.stream().filter(Change::isLive).toList());
      } catch (FloeException e) {
        if (isRepeat || !LedgerDatabase.isMissing(e)) {
          throw e;
        }
        // The database was dropped since the session's last run.
        entries.database().forget();
        continue;
      }
      hasBegun = true;
      entries.keepTo(tables);
      Thread renewer = new Thread(this::renew, "floe-lease");
      renewer.setDaemon(true);
      renewer.start();
      List<Change> rest = changes.stream().filter(change -> !change.isLive()).toList();
      if (!rest.isEmpty()) {
        send(first, rest);
      }
      return first;
    }
  }

  private void renew() {
    try {
      while (true) {
        ended.pause(Comparators.min(TICK, length.dividedBy(10)));
        flush(false);
      }
    } catch (RuntimeException | Error e) {
      lose(FloeException.from(e));
    }
  }

  private void send(EntryWriter through, List<Change> changes) {
    for (EntryWriter.Write write : through.writesOf(changes)) {
      long sentAt = System.nanoTime();
      while (!attempt(through, write, Duration.ofNanos(System.nanoTime() - sentAt))) {
        ended.pause(Duration.ofMillis(100));
      }
      // An answer that comes after the lease's end says nothing of who has seen the write.
      check();
      if (write.renews()) {
        renewedAt = sentAt;
      }
    }
  }

  /** Returns false if it is to be sent again. */
  private boolean attempt(EntryWriter through, EntryWriter.Write write, Duration waited) {
    check();
    Cancellation request = new Cancellation();
    try (Cancellation.Registration unused = request.timeLimit(length.dividedBy(4))) {
      through.send(write, request);
      lastFailure = "";
      return true;
    } catch (FloeException e) {
      if (e.fault().number() == ClickHouseErrors.THROW_IF) {
        throw expired();
      }
      if ((!e.fault().passing() && !request.isCancelled())
          || (!hasBegun && waited.compareTo(FIRST_WRITE) > 0)) {
        throw e;
      }
      lastFailure = " " + e.problem();
      return false;
    }
  }

  private Duration sinceRenewal() {
    return Duration.ofNanos(System.nanoTime() - renewedAt);
  }

  FloeException expired() {
    return new FloeException(
        ErrorCode.LEASE_LOST,
        "The run did not reach the ledger within its lease of %s s, and so counts as dead.%s"
            .formatted(length.toMillis() / 1000.0, lastFailure)
            .replace(".0 s", " s"),
        "Run it again. If its process is often paused or cut off for so long, raise report.lease");
  }

  /**
   * Returns the first reason for which it was lost. A lease that has ended in order cancels
   * nothing.
   */
  private FloeException lose(FloeException reason) {
    ended.cancel(reason);
    FloeException first = ended.explain(reason);
    if (hasBegun && !isClosing && first.code() != ErrorCode.CANCELLED) {
      entries.cancellation().cancel(first);
    }
    return first;
  }
}
