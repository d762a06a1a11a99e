package io.floe.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.commit.Step;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.Topology;
import io.floe.config.FloeConfig;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every {@link Ledger} must do. Each one's own test extends this class. */
@Timeout(60)
public abstract class LedgerSuite {
  protected static final FloeConfig.Header CONFIG =
      new FloeConfig.Header("floe.yml", "0.2", Optional.empty());
  protected static final TargetId EVENTS =
      new TargetId("analytics.events", "http://a:8123", Optional.of("u1"));
  private static final TargetId ORDERS =
      new TargetId("analytics.orders", "http://a:8123", Optional.of("u1"));
  private static final TargetId EVENTS_BY_ANOTHER_URL =
      new TargetId("analytics.events", "http://b:8123", Optional.of("u1"));
  private static final TargetId EVENTS_ELSEWHERE =
      new TargetId("analytics.events", "http://c:8123", Optional.of("u2"));
  protected static final Instant NOON = Instant.parse("2026-01-31T12:00:00.000001Z");

  /** Within one test, each call gives another client of the same ledger, which starts out empty. */
  protected abstract Ledger open();

  /** Has a statement that is no run make those changes. */
  protected <T> T asking(Function<RunLog, T> changes) {
    RunLog log = open().newRun("other", CONFIG);
    try {
      return changes.apply(log);
    } finally {
      log.end(List.of());
    }
  }

  protected void changing(Consumer<RunLog> changes) {
    asking(
        log -> {
          changes.accept(log);
          return log;
        });
  }

  private void storeLoadKey(TargetId target, String key, String runId, TargetState state) {
    changing(
        log -> log.storeLoadKey(open().loadKey(target.table(), key).with(target, runId, state)));
  }

  private Optional<LoadKey.Use> loadKey(TargetId target, String key) {
    return open().loadKey(target.table(), key).lastUse(target);
  }

  protected static RunRecord started(String id, RunLog log, String entity, Instant at) {
    return new RunRecord(
        RunRecord.FORMAT_VERSION,
        id,
        entity,
        "ch.t",
        "append",
        "staged",
        "reject",
        false,
        null,
        log.lease(),
        at,
        RunRecord.Progress.STARTED);
  }

  protected static RunRecord finished(RunRecord record) {
    return record.with(
        new RunRecord.Progress(
            RunStatus.REJECTED,
            TargetState.PUBLISHED,
            new RunRecord.Counts(5, 4, 1, 0, 1),
            List.of(new RunRecord.RuleCount("not_null", "email", null, "reject", 1)),
            record.startedAt().plusSeconds(1),
            null));
  }

  protected static void write(RunLog log, RunRecord record) {
    try (EntityLog entity = log.open(record)) {
      entity.write(record, true);
    }
  }

  private RunRecord finishedRun(String id, Instant at, Consumer<RunLog> during) {
    RunLog log = open().newRun(id, CONFIG);
    RunRecord record = finished(started(id, log, "events", at));
    write(log, record);
    during.accept(log);
    log.end(List.of(record));
    return record;
  }

  private static List<StoredReject> all(RejectReader reader) {
    try (reader) {
      return Lists.newArrayList(reader);
    }
  }

  protected List<Intent> intents() {
    return asking(RunLog::intents);
  }

  private List<StagingRecord> swept(boolean succeeds) {
    List<StagingRecord> tables = new ArrayList<>();
    changing(
        log ->
            log.sweep(
                false,
                found -> {
                  tables.addAll(found);
                  return succeeds;
                }));
    return tables;
  }

  @Test
  void keepsRecordsWholeAndListsThemOldestFirst() {
    RunRecord later = finishedRun("a", NOON.plusSeconds(5), log -> {});
    RunRecord earlier = finishedRun("b", NOON, log -> {});

    assertThat(open().runIds()).containsExactlyInAnyOrder("a", "b");
    assertThat(open().records(List.of("a", "b", "none", "../a"))).containsExactly(earlier, later);
    assertThat(open().records(List.of("a"))).containsExactly(later);
  }

  @Test
  void storesNothingOfARunThatStartsNoEntity() {
    open().checkWritable();
    open().newRun("a", CONFIG).end(List.of());

    assertThat(open().runIds()).isEmpty();
  }

  @Test
  void givesARunIdToOneRunOnly() {
    RunLog loser = open().newRun("a", CONFIG);
    RunRecord winner = finishedRun("a", NOON, log -> {});

    assertThatThrownBy(() -> write(loser, started("a", loser, "other", NOON)))
        .hasMessageContaining("already on record");
    assertThatThrownBy(() -> open().checkUnused("a")).hasMessageContaining("already on record");
    loser.end(List.of());
    assertThat(open().records(List.of("a"))).containsExactly(winner);
  }

  @Test
  void showsARunAsRunningOnlyWhileItLives() {
    RunLog log = open().newRun("a", CONFIG);
    RunRecord record = started("a", log, "events", NOON);
    write(log, record);
    assertThat(open().records(List.of("a"))).containsExactly(record);

    // Its outcome could not be stored.
    log.end(List.of(finished(record)));

    RunRecord.Progress found = Iterables.getOnlyElement(open().records(List.of("a"))).progress();
    assertThat(found.status()).isEqualTo(RunStatus.FAILED);
    assertThat(found.targetState()).isEqualTo(TargetState.UNTOUCHED);
  }

  @Test
  void showsRejectsWithTheRecordThatCountsThemAndKeepsWarnedRowsApart() {
    RunLog log = open().newRun("a", CONFIG);
    RunRecord record = started("a", log, "events", NOON);
    Map<String, String> values = new LinkedHashMap<>();
    values.put("name", "a\r\n'😀\\");
    values.put("email", null);
    List<Violation> errors = List.of(Violation.notNull("email"));

    try (EntityLog entity = log.open(record)) {
      entity.reject(new RejectedRow(3, errors, values));
      entity.warn(4, errors);
      entity.reject(new RejectedRow(7, errors, values));
      entity.write(record, true);

      assertThat(all(open().rejects(record)))
          .extracting(StoredReject::rowIndex, StoredReject::errors, StoredReject::rowData)
          .containsExactly(tuple(3L, errors, values), tuple(7L, errors, values));
      assertThat(all(entity.rejectedRows())).isEqualTo(all(open().rejects(record)));
      assertThat(all(entity.warnedRows()))
          .extracting(StoredReject::rowIndex, StoredReject::rowData)
          .containsExactly(tuple(4L, Map.of()));
    }
    log.end(List.of(finished(record)));
  }

  @Test
  void purgesOnlyRunsThatEndedBeforeTheMoment() {
    finishedRun("old", NOON, log -> {});
    finishedRun("new", NOON.plusSeconds(60), log -> {});
    RunLog living = open().newRun("living", CONFIG);
    RunRecord first = finished(started("living", living, "first", NOON));
    write(living, first);

    assertThat(open().purge(NOON.plusSeconds(30), new Cancellation())).isOne();

    assertThat(open().runIds()).containsExactlyInAnyOrder("new", "living");
    living.end(List.of(first));
  }

  @Test
  void givesATablesTurnToOneLoadAtATime() throws Exception {
    RunLog first = open().newRun("a", CONFIG);
    RunLog second = open().newRun("b", CONFIG);
    try (AutoCloseable held = first.awaitTurn(EVENTS, new Cancellation())) {
      second.awaitTurn(ORDERS, new Cancellation()).close();
      for (RunLog waiting : List.of(second, first)) {
        Cancellation impatient = new Cancellation();
        try (Cancellation.Registration unused = impatient.timeLimit(Duration.ofMillis(200))) {
          assertThatThrownBy(() -> waiting.awaitTurn(EVENTS_BY_ANOTHER_URL, impatient))
              .isInstanceOf(FloeException.class);
          assertThat(impatient.isCancelled()).isTrue();
        }
      }
    }
    second.awaitTurn(EVENTS, new Cancellation()).close();
    first.end(List.of());
    second.end(List.of());
  }

  @Test
  void keepsRacingLoadsOutOfEachOthersTurn() throws Exception {
    AtomicInteger inside = new AtomicInteger();
    Callable<Integer> load =
        () -> {
          RunLog log = open().newRun("a", CONFIG);
          try (AutoCloseable held = log.awaitTurn(EVENTS, new Cancellation())) {
            int together = inside.incrementAndGet();
            Thread.sleep(30);
            inside.decrementAndGet();
            return together;
          } finally {
            log.end(List.of());
          }
        };
    open().checkWritable();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      assertThat(threads.invokeAll(Collections.nCopies(8, load))).map(Future::get).containsOnly(1);
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void keepsOutstandingRejectsBeyondTheirRun() {
    RunLog log = open().newRun("first", CONFIG);
    RunRecord run =
        started("first", log, "events", NOON)
            .with(
                new RunRecord.Progress(
                    RunStatus.REJECTED,
                    TargetState.PUBLISHED,
                    new RunRecord.Counts(3, 0, 3, 0, 3),
                    List.of(),
                    NOON,
                    null));
    try (EntityLog entity = log.open(run)) {
      LongStream.range(0, 3)
          .forEach(
              row ->
                  entity.reject(
                      new RejectedRow(row, List.of(), Map.of(), Map.of("id", "é" + row))));
      entity.write(run, false);
    }
    log.end(List.of(run));
    OutstandingRejects.Part part = asking(other -> other.outstanding().add(run, EVENTS));
    assertThat(open().purge(Instant.MAX, new Cancellation())).isOne();

    OutstandingRejects outstanding = open().outstanding();
    changing(other -> other.outstanding().retain(part, reject -> reject.rowIndex() != 1));

    assertThat(outstanding.all()).containsExactly(List.of(part));
    assertThat(outstanding.partsOf(EVENTS, run.entity())).containsExactly(part);
    assertThat(outstanding.partsOf(EVENTS_ELSEWHERE, run.entity())).isEmpty();
    try (RejectReader rejects = outstanding.read(part)) {
      assertThat(ImmutableList.copyOf(rejects))
          .map(reject -> reject.key().get("id"))
          .containsExactly("é0", "é2");
    }
    changing(other -> other.outstanding().retain(part, reject -> false));
    assertThat(open().outstanding().all()).isEmpty();
  }

  @Test
  void keepsAnIntentAndItsRunUntilItIsSettled() {
    finishedRun("stopped", NOON, log -> {});
    RunRecord record = open().records(List.of("stopped")).get(0);
    StagingRecord source =
        new StagingRecord(
            "http://a:8123",
            "s1",
            false,
            new TableName("analytics", "_floe_staging_1"),
            "t1",
            null);
    Step step =
        new Step(
            Step.Action.REPLACE,
            new TableName("analytics", "events"),
            Topology.Kind.REPLICATED,
            source,
            5L,
            List.of("202401"),
            new TableFingerprint("t0", "AB", 7, Map.of("202401", 7L), 1, Map.of(), 1),
            Step.Progress.SOME,
            new Step.Attempt("q1", NOON));
    Intent intent = Intent.of(record, EVENTS, false);
    changing(other -> other.storeIntent(intent));
    changing(other -> other.storeIntent(intent.with(List.of(step))));

    assertThat(intents()).containsExactly(intent.with(List.of(step)));
    assertThat(open().purge(Instant.MAX, new Cancellation())).isZero();

    RunRecord settled = record.settled(TargetState.UNKNOWN, "in doubt");
    changing(other -> other.settle(settled));
    changing(other -> other.removeIntent(intent));
    assertThat(open().records(List.of("stopped"))).containsExactly(settled);
    assertThat(intents()).isEmpty();
    assertThat(open().purge(Instant.MAX, new Cancellation())).isOne();
  }

  @Test
  void handsOverStagingTablesOnlyOfAnEndedRunThatKeptThemAndUntilTheyAreSwept() {
    StagingRecord table =
        new StagingRecord(
            "http://a:8123",
            "s1",
            true,
            new TableName("analytics", "_floe_staging_1"),
            "t1",
            new TableFingerprint(
                "t1",
                "AB",
                7,
                Map.of("202401", 7L),
                2,
                Map.of("202401", 1_800_000_000L),
                1_700_000_000));
    finishedRun("tidy", NOON, log -> log.note(table));
    assertThat(swept(true)).isEmpty();

    finishedRun(
        "untidy",
        NOON,
        log -> {
          log.note(table);
          log.keep();
          assertThat(swept(true)).isEmpty();
        });

    assertThat(swept(false)).containsExactly(table);
    assertThat(swept(true)).containsExactly(table);
    assertThat(swept(true)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"PUBLISHED", "PARTIAL", "UNKNOWN"})
  void remembersALoadKeyForOneTableOfOneDatabase(TargetState state) {
    storeLoadKey(EVENTS, "day 1", "a", state);

    assertThat(loadKey(EVENTS_BY_ANOTHER_URL, "day 1").orElseThrow())
        .extracting(LoadKey.Use::runId, LoadKey.Use::targetState)
        .containsExactly("a", state);
    assertThat(loadKey(EVENTS, "day 2")).isEmpty();
    assertThat(loadKey(ORDERS, "day 1")).isEmpty();
    assertThat(loadKey(EVENTS_ELSEWHERE, "day 1")).isEmpty();
  }

  @Test
  void freesALoadKeyOnlyOnTheTargetThatStayedUntouched() {
    storeLoadKey(EVENTS, "day 1", "a", TargetState.UNKNOWN);
    storeLoadKey(EVENTS_ELSEWHERE, "day 1", "b", TargetState.PUBLISHED);
    storeLoadKey(EVENTS, "day 1", "a", TargetState.UNTOUCHED);

    assertThat(loadKey(EVENTS, "day 1")).isEmpty();
    assertThat(loadKey(EVENTS_ELSEWHERE, "day 1")).map(LoadKey.Use::runId).contains("b");
  }

  @Test
  void aLaterSnapshotCountsUnlessItsRunChangedNothing() {
    RunRecord published = finishedRun("a", NOON, log -> {});
    changing(log -> log.storeSnapshot(published, EVENTS, NOON));
    assertThat(open().hasLaterSnapshot(EVENTS, "events", NOON.minusSeconds(1))).isTrue();
    assertThat(open().hasLaterSnapshot(EVENTS, "events", NOON.plusSeconds(1))).isFalse();

    changing(log -> log.settle(published.settled(TargetState.UNTOUCHED, "interrupted")));

    assertThat(open().hasLaterSnapshot(EVENTS, "events", NOON.minusSeconds(1))).isFalse();
  }

  @Test
  void keepsAWatermarkForEachEntityAndTarget() {
    WatermarkState state =
        new WatermarkState(NOON, new WatermarkState.Start("a", "updated_at", null));
    changing(
        other ->
            other.storeWatermark(EVENTS, "events", new WatermarkState(NOON.minusSeconds(1), null)));
    changing(other -> other.storeWatermark(EVENTS, "events", state));

    assertThat(open().watermark(EVENTS_BY_ANOTHER_URL, "events")).isEqualTo(state);
    assertThat(open().watermark(EVENTS, "other")).isEqualTo(WatermarkState.NONE);
    assertThat(open().watermark(EVENTS_ELSEWHERE, "events")).isEqualTo(WatermarkState.NONE);
  }
}
