package io.floe.ledger.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.commit.Step;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.Topology;
import io.floe.config.FloeConfig;
import io.floe.error.TargetState;
import io.floe.gate.KeyColumns;
import io.floe.ledger.EntityLog;
import io.floe.ledger.Intent;
import io.floe.ledger.Ledger;
import io.floe.ledger.LedgerSuite;
import io.floe.ledger.LoadKey;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.ledger.StoredReject;
import io.floe.ledger.TargetId;
import io.floe.ledger.WatermarkState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The suite of every ledger, and what only a folder has. */
class FileLedgerTest extends LedgerSuite {
  @TempDir Path folder;

  @Override
  protected Ledger open() {
    return new FileLedger(folder.resolve("report"));
  }

  private static RunRecord started(String entity) {
    return new RunRecord(
            1,
            "r",
            entity,
            "ch.t",
            "append",
            "staged",
            "reject",
            false,
            null,
            "lease",
            Instant.EPOCH,
            RunRecord.Progress.STARTED)
        .died(Instant.EPOCH);
  }

  private static List<StoredReject> rejects(FileLedger store, RunRecord record) {
    try (RejectReader reader = store.rejects(record)) {
      return Lists.newArrayList(reader);
    }
  }

  private static TargetId events(String url, String databaseUuid) {
    return new TargetId("analytics.events", url, Optional.ofNullable(databaseUuid));
  }

  @Test
  void aLoadHoldsRoomForItsOutcomeUntilThatIsStored() {
    Path reserve = folder.resolve("report/run_r/events/.reserve");
    try (EntityLog log =
        open()
            .newRun("r", new FloeConfig.Header("floe.yml", "0.2", Optional.empty()))
            .open(started("events"))) {
      assertThat(reserve).doesNotExist();
      log.writeProgress(started("events"));
      assertThat(reserve).hasSize(32 << 10);
      log.write(started("events"), true);
      assertThat(reserve).doesNotExist();
    }
  }

  /** The files under format-1 are what users have stored. They must never be changed. */
  @Test
  void readsFormatOne() throws Exception {
    FileLedger store = new FileLedger(Path.of(Resources.getResource("format-1").toURI()));

    RunRecord record = Iterables.getOnlyElement(store.records(store.runIds()));

    assertThat(record)
        .isEqualTo(
            new RunRecord(
                1,
                "2026-01-31T10-00-00Z-0123abcd",
                "events",
                "ch.events",
                "append",
                "staged",
                "reject",
                false,
                null,
                "0123abcd-0000-4000-8000-000000000000",
                Instant.parse("2026-01-31T10:00:00.000001Z"),
                new RunRecord.Progress(
                    RunStatus.REJECTED,
                    TargetState.PUBLISHED,
                    new RunRecord.Counts(5, 4, 1, 0, 1),
                    List.of(new RunRecord.RuleCount("not_null", "email", null, "reject", 1)),
                    Instant.parse("2026-01-31T10:00:02Z"),
                    null)));
    assertThat(rejects(store, record))
        .singleElement()
        .satisfies(
            reject -> {
              assertThat(reject.rowIndex()).isEqualTo(3);
              assertThat(reject.errors()).containsExactly(Violation.notNull("email"));
              assertThat(reject.rowDataJson()).isEqualTo("{\"id\":\"zoë\",\"email\":null}");
            });
  }

  @Test
  void readsTheLoadKeysOfFormatOne() throws Exception {
    FileLedger store = new FileLedger(Path.of(Resources.getResource("format-1").toURI()));
    assertThat(
            store
                .loadKey("analytics.events", "2026-01-31")
                .lastUse(events("http://clickhouse:8123", null))
                .orElseThrow())
        .extracting(LoadKey.Use::runId, LoadKey.Use::targetState)
        .containsExactly("2026-01-31T10-00-00Z-0123abcd", TargetState.PUBLISHED);
    assertThat(
            store
                .loadKey("analytics.events", "2026-01-31")
                .lastUse(events("http://other:8123", "u1")))
        .isPresent();
    assertThat(
            store
                .loadKey("analytics.events", "2026-01-31")
                .lastUse(events("http://other:8123", "u2")))
        .isEmpty();
  }

  @Test
  void readsTheStagingTablesOfFormatOne() throws Exception {
    List<StagingRecord> tables =
        Iterables.getOnlyElement(
            new FileLedger(Path.of(Resources.getResource("format-1").toURI())).leftovers());
    TableName name = new TableName("analytics", "_floe_staging_1");
    assertThat(tables)
        .containsExactly(
            new StagingRecord("http://clickhouse:8123", null, false, name, "u2", null),
            new StagingRecord(
                "http://clickhouse:8123",
                null,
                false,
                name,
                "u3",
                new TableFingerprint("u3", "AB", 7, null, 2, Map.of(), 0)));
  }

  @Test
  void readsTheIntentsOfFormatOne() throws Exception {
    Intent intent =
        Iterables.getOnlyElement(
            new FileLedger(Path.of(Resources.getResource("format-1").toURI())).intents());

    TableName table = new TableName("analytics", "events");
    assertThat(intent.target()).isEqualTo(events("http://clickhouse:8123", "u1"));
    assertThat(intent.loadKey()).isEqualTo("2026-01-31");
    assertThat(intent.steps())
        .containsExactly(
            new Step(
                Step.Action.REPLACE,
                table,
                Topology.Kind.REPLICATED,
                new StagingRecord(
                    "http://a:8123", "s1", true, table.sibling("_floe_staging_1"), "u2", null),
                5L,
                List.of("202601"),
                new TableFingerprint("u3", "AB", 7, Map.of("202601", 7L), 1, Map.of(), 1769853600),
                Step.Progress.SOME,
                new Step.Attempt("floe-1", Instant.parse("2026-01-31T10:00:01Z"))));
  }

  @Test
  void readsTheOutstandingRejectsOfFormatOne() throws Exception {
    OutstandingRejects outstanding =
        new FileLedger(Path.of(Resources.getResource("format-1").toURI())).outstanding();

    OutstandingRejects.Part part =
        Iterables.getOnlyElement(outstanding.partsOf(events("http://other:8123", "u1"), "events"));

    assertThat(part.runId() + " " + part.target())
        .isEqualTo("2026-01-31T10-00-00Z-0123abcd ch.events");
    try (RejectReader rejects = outstanding.read(part)) {
      assertThat(KeyColumns.rowOf(rejects.next().key(), List.of("id"))[0])
          .isEqualTo("zoë".getBytes(UTF_8));
    }
  }

  @Test
  void readsTheWatermarksOfFormatOne() throws Exception {
    FileLedger store = new FileLedger(Path.of(Resources.getResource("format-1").toURI()));

    assertThat(store.watermark(events("http://clickhouse:8123", null), "events"))
        .isEqualTo(
            new WatermarkState(
                Instant.parse("2026-01-30T10:00:00.000001Z"),
                new WatermarkState.Start(
                    "2026-01-31T10-00-00Z-0123abcd", "updated_at", "2026-01-30 08:59:59.999999")));
  }

  @Test
  void keepsAnyEntityInsideItsRunAndFromOtherUsers() throws IOException {
    FileLedger store = new FileLedger(folder.resolve("report"));
    List<RunRecord> records =
        Stream.of("..", "../../x", "имя".repeat(100)).map(FileLedgerTest::started).toList();
    for (RunRecord record : records) {
      try (FileEntityLog writer = new FileEntityLog(store.folderOf(record))) {
        writer.write(record, true);
      }
    }

    assertThat(store.records(store.runIds())).containsExactlyInAnyOrderElementsOf(records);
    try (Stream<Path> files = Files.walk(store.root())) {
      assertThat(files)
          .allSatisfy(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .endsWith("---"));
    }
  }

  @Test
  void passesOverOnlyALastLineThatIsStillBeingWritten() throws IOException {
    FileLedger store = new FileLedger(folder);
    RunRecord record = started("e");
    try (FileEntityLog writer = new FileEntityLog(store.folderOf(record))) {
      writer.reject(new RejectedRow(0, List.of(), Map.of("v", "a\r\nb\u0085😀")));
      writer.write(record, true);
    }
    Path file = folder.resolve("run_r/e/rejected.jsonl");
    byte[] line = Files.readAllBytes(file);

    Files.write(file, Arrays.copyOf(line, line.length - 5), StandardOpenOption.APPEND);
    assertThat(rejects(store, record))
        .singleElement()
        .extracting(StoredReject::rowData)
        .isEqualTo(Map.of("v", "a\r\nb\u0085😀"));
    Files.writeString(file, "\n" + new String(line, UTF_8), StandardOpenOption.APPEND);
    assertThatThrownBy(() -> rejects(store, record)).hasMessageContaining("damaged");
  }

  @Test
  void refusesARecordOfALaterFormat() throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("run_r/e")).resolve("record.json"),
        "{\"format_version\": 2}");

    assertThatThrownBy(() -> new FileLedger(folder).records(List.of("r")))
        .hasMessageContaining("Upgrade the driver");
  }
}
