package io.floe.ledger.clickhouse;

import static java.util.stream.Collectors.groupingBy;

import io.floe.clickhouse.staging.StagingLog;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.ledger.StoredJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Keeps an entry for each staging table, from before it is made until it is dropped. */
final class StagingNotes implements StagingLog {
  /**
   * A run that was only frozen may make a table after it was looked for, so it is looked for once
   * more after this time.
   */
  private static final Duration SECOND_LOOK = Duration.ofDays(1);

  private final Lease lease;
  private final Map<StagingRecord, String> keys = new ConcurrentHashMap<>();
  private final AtomicInteger noted = new AtomicInteger();
  private volatile boolean keeps;

  /**
   * Its entry. No field is renamed or removed.
   *
   * @param place in the order in which its run made them
   */
  record Note(int formatVersion, String lease, int place, StagingRecord table, boolean swept) {
    String key() {
      return Kind.STAGING.key(lease, String.valueOf(place));
    }

    Change change() {
      return Change.put(key(), this);
    }
  }

  StagingNotes(Lease lease) {
    this.lease = lease;
  }

  @Override
  public void note(StagingRecord table) {
    Note note =
        new Note(StoredJson.FORMAT_VERSION, lease.id(), noted.getAndIncrement(), table, false);
    if (keys.putIfAbsent(table, note.key()) == null) {
      lease.write(List.of(note.change()));
    }
  }

  @Override
  public void forget(StagingRecord table) {
    String key = keeps ? null : keys.remove(table);
    if (key != null) {
      lease.defer(List.of(Change.remove(key)));
    }
  }

  @Override
  public void keep() {
    keeps = true;
  }

  /** What the run's end does to the entries that are left. */
  List<Change> atTheEnd() {
    return keeps ? List.of() : keys.values().stream().map(Change::remove).toList();
  }

  /** The notes that are to be swept, by run. The flag is as for {@link RunLog#sweep}. */
  static Collection<List<Entry>> due(LiveEntries live, boolean thoroughly) {
    return live.of(Kind.STAGING).stream()
        .filter(
            entry ->
                !live.lives(entry.as(Note.class).lease)
                    && (thoroughly || !entry.as(Note.class).swept || isOld(entry)))
        .sorted(Comparator.comparingInt(entry -> entry.as(Note.class).place))
        .collect(groupingBy(entry -> entry.as(Note.class).lease))
        .values();
  }

  void sweep(List<Entry> ofOneRun, Predicate<List<StagingRecord>> sweeper) {
    if (!sweeper.test(ofOneRun.stream().map(entry -> entry.as(Note.class).table).toList())) {
      return;
    }
    List<Change> changes = new ArrayList<>();
    for (Entry entry : ofOneRun) {
      Note note = entry.as(Note.class);
      if (!note.swept) {
        changes.add(
            new Note(note.formatVersion, note.lease, note.place, note.table, true).change());
      } else if (isOld(entry)) {
        changes.add(Change.remove(entry.key()));
      }
    }
    if (!changes.isEmpty()) {
      lease.write(changes);
    }
  }

  private static boolean isOld(Entry entry) {
    return entry.age().compareTo(SECOND_LOOK) > 0;
  }
}
