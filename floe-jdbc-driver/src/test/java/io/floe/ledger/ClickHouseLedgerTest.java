package io.floe.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Connections that share a ledger in ClickHouse, and no folder. */
class ClickHouseLedgerTest extends SceneTest {
  private static final String LOAD = "INSERT INTO ch.events VALUES (1, 'a'), (2, NULL), (1, 'é')";

  @BeforeEach
  void createTheTarget() throws IOException {
    scene.createEvents("id Int64, email Nullable(String)");
  }

  private Client connect(String keys) throws Exception {
    return scene.connect(Scene.EVENTS.formatted("reject") + scene.ledger(keys));
  }

  private List<String> dashboard(String query) throws IOException {
    return scene.clickHouseRows(query.replace("floe.", "$db_ledger."));
  }

  @Test
  void dashboardsSeeWhatEveryConnectionSees() throws Exception {
    Client other = connect("");
    assertThat(other.rows("SELECT * FROM floe.runs")).isEmpty();
    assertThat(scene.clickHouse("EXISTS DATABASE $db_ledger")).isEqualTo("0");

    connect("").update(LOAD + " SETTINGS floe.load_key = 'k', floe.run_id = 'first'");
    other.refuses(4001, LOAD + " SETTINGS floe.severity = 'abort', floe.dry_run = true");
    other.refuses(4010, LOAD + " SETTINGS floe.run_id = 'first'");

    for (String table : List.of("runs", "rejected", "violations")) {
      try (ResultSet rows =
          other.connection().createStatement().executeQuery("SELECT * FROM floe." + table)) {
        List<String> columns = new ArrayList<>();
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          columns.add(rows.getMetaData().getColumnName(column));
        }
        assertThat(
                scene
                    .clickHouse(
                        "SELECT name FROM system.columns WHERE database = '$db_ledger' AND table = '"
                            + table
                            + "' ORDER BY position")
                    .lines())
            .isEqualTo(columns);
        assertThat(dashboard("SELECT * FROM floe." + table))
            .hasSizeGreaterThan(1)
            .map(ClickHouseLedgerTest::plain)
            .containsExactlyInAnyOrderElementsOf(
                Lists.transform(Client.rows(rows), ClickHouseLedgerTest::plain));
      }
    }
    assertThat(other.rows("SELECT row_data FROM floe.outstanding"))
        .hasSize(2)
        .contains("{\"id\":\"1\",\"email\":\"é\"}");
    assertThat(scene.folder().resolve("report")).doesNotExist();
    assertThat(
            dashboard(
                "SELECT key FROM floe.entries FINAL WHERE startsWith(key, 'live/') AND NOT removed"))
        .isEmpty();
  }

  /** Whichever way NULL and a time's last zeros are written. */
  private static String plain(String row) {
    return row.replace("\\N", "null")
        .replaceAll("(:\\d\\d(\\.\\d*?)?)0*\\|", "$1|")
        .replace(".|", "|");
  }

  @Test
  void aSmallLoadAddsFewRequests() throws Exception {
    FaultProxy proxy = scene.proxy();
    Client plain = scene.connect(scene.ledger(""));
    Client keyed = connect("");
    List<Long> counts = new ArrayList<>();
    for (Client floe : List.of(plain, keyed)) {
      floe.update("INSERT INTO ch.events VALUES (%s, 'a')".formatted(counts.size()));
      proxy.follow((index, request) -> Fault.NONE);
      floe.update("INSERT INTO ch.events VALUES (%s, 'a')".formatted(10 + counts.size()));
      counts.add(proxy.requests().stream().filter(request -> request.contains("_ledger")).count());
    }

    // What is deferred goes in a request of its own if the load is slow.
    assertThat(counts.get(0)).isBetween(6L, 10L);
    assertThat(counts.get(1)).isBetween(10L, 14L);
  }

  @Test
  void aFolderBesideItGetsOnlyFloesReports() throws Exception {
    connect("path: reports").update(LOAD + " SETTINGS floe.run_id = 'r', floe.load_key = 'k'");

    try (Stream<Path> files = Files.walk(scene.folder().resolve("reports"))) {
      assertThat(files.filter(Files::isRegularFile))
          .map(file -> file.getFileName().toString())
          .containsExactlyInAnyOrder("run.json", "run.summary.json");
    }
    assertThat(scene.json("reports/run_r/events/run.json").at("/results/rejected_total").asInt())
        .isEqualTo(2);
  }

  @Test
  void aLedgerThatCannotBeWrittenFailsTheLoadFirst() throws Exception {
    scene.properties.put("CH_USER", "inserter");
    Client floe = connect("");

    assertThat(floe.error(4004, LOAD)).contains("untouched", "GRANT", "CREATE DATABASE");
    assertThat(floe.rows("CALL floe.diagnose()"))
        .anyMatch(row -> row.matches("report\\|false.*GRANT.*"));
    assertThat(scene.events("id")).isEmpty();
  }

  @Test
  void aLoadThatIsCutOffBeforeItsIntentPublishesNothingAndFreesItsKey() throws Exception {
    FaultProxy proxy = scene.proxy();
    proxy.follow(
        (index, request) -> request.contains("live/intent/") ? Fault.UNAVAILABLE : Fault.NONE);
    String load = LOAD + " SETTINGS floe.load_key = 'k'";
    assertThat(connect("lease: 2s").error(4015, load)).contains("untouched", "report.lease", "503");
    proxy.follow((index, request) -> Fault.NONE);
    Client next = connect("");

    assertThat(next.update(load).count()).isOne();
    assertThat(next.rows("SELECT status, target_state FROM floe.runs"))
        .containsExactly("failed|untouched", "rejected|published");
    assertThat(scene.stagingTables()).isEmpty();
  }

  @Test
  void aStagingTableThatIsDroppedAfterTheLeaseIsBlamedOnTheLease() throws Exception {
    AtomicLong lastHeard = new AtomicLong();
    AtomicBoolean isCutOff = new AtomicBoolean();
    scene
        .proxy()
        .follow(
            (index, request) -> {
              if (request.contains("live/lease/")) {
                // A renewal that hangs keeps its thread from seeing the lease end.
                if (isCutOff.get()) {
                  return Fault.STALL;
                }
                lastHeard.set(System.nanoTime());
              } else if (request.body().startsWith("SELECT count(), 0,")) {
                isCutOff.set(true);
                scene.clickHouse("DROP TABLE $db." + scene.stagingTables().get(0));
                TimeUnit.NANOSECONDS.sleep(
                    lastHeard.get() + Duration.ofMillis(3650).toNanos() - System.nanoTime());
              }
              return Fault.NONE;
            });

    assertThat(connect("lease: 4s").error(4015, LOAD)).contains("untouched", "report.lease");
    assertThat(isCutOff).isTrue();
    assertThat(scene.events("id")).isEmpty();
  }

  @Test
  void recoveryWaitsForTheLeaseOfARunThatWasCutOffAsItPublished() throws Exception {
    FaultProxy proxy = scene.proxy();
    AtomicBoolean isCut = new AtomicBoolean();
    proxy.follow(
        (index, request) ->
            isCut.get()
                ? Fault.FORBIDDEN
                : isCut.compareAndSet(false, request.contains("ATTACH PARTITION")) && isCut.get()
                    ? Fault.LOST_REPLY
                    : Fault.NONE);
    connect("lease: 3s").refuses(4003, LOAD);
    proxy.follow((index, request) -> Fault.NONE);

    assertThat(connect("").row("CALL floe.recover()")).contains("|rejected|published|");
    assertThat(scene.events("id")).containsExactly("1");
    assertThat(scene.stagingTables()).isEmpty();
  }

  @Test
  void aDirectLoadThatDiesIsUnknownUntilItsKeyIsFreed() throws Exception {
    FaultProxy proxy = scene.proxy();
    AtomicBoolean isCut = new AtomicBoolean();
    proxy.follow(
        (index, request) -> {
          if (request.contains("FORMAT ArrowStream") && !isCut.getAndSet(true)) {
            Thread.sleep(2100);
          }
          return isCut.get() && request.contains("_ledger") ? Fault.UNAVAILABLE : Fault.NONE;
        });
    String load =
        "INSERT INTO ch.events VALUES (1, 'a'), (2, 'b') SETTINGS floe.load_key = 'k', floe.publish = 'direct', floe.batch_rows = 1";
    connect("lease: 2s").refuses(4005, load);
    proxy.follow((index, request) -> Fault.NONE);
    Client next = connect("");

    assertThat(scene.events("id")).containsExactly("1");
    assertThat(next.row("SELECT status, target_state FROM floe.runs")).isEqualTo("failed|unknown");
    String remedy = next.error(4007, load);
    scene.clickHouse(remedy.substring(remedy.indexOf("DELETE FROM"), remedy.length() - 1));
    assertThat(next.update(load).count()).isOne();
  }

  @Test
  void anImportKeepsKeysRejectsAndWhatIsOutstanding() throws Exception {
    String load = LOAD + " SETTINGS floe.load_key = 'k'";
    Client before = scene.connect(Scene.EVENTS.formatted("reject"));
    before.update(load);
    before.update("INSERT INTO ch.events VALUES (5, 'e') SETTINGS floe.run_id = 'twice'");
    assertThat(before.error(2002, "CALL floe.import_ledger('report')"))
        .contains("report.clickhouse");
    Client floe = connect("");
    floe.update("INSERT INTO ch.events VALUES (6, 'f') SETTINGS floe.run_id = 'twice'");

    Client.Update first = floe.update("CALL floe.import_ledger('report')");

    assertThat(first.count()).isOne();
    assertThat(first.warnings()).singleElement().asString().contains("FLOE-9030", "twice");
    assertThat(
            floe.update("CALL floe.import_ledger('" + scene.folder().resolve("report") + "')")
                .count())
        .isZero();
    for (String table : List.of("runs", "rejected", "violations", "outstanding")) {
      String all = "SELECT * FROM floe." + table + " WHERE run_id <> 'twice'";
      assertThat(floe.rows(all)).isNotEmpty().isEqualTo(before.rows(all));
    }
    assertThat(floe.update(load).warnings()).singleElement().asString().contains("FLOE-9008");
    assertThat(floe.error(2002, "CALL floe.import_ledger('nowhere')")).contains("no folder");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoadPurgesTheRunsBeyondTheRetention(boolean inClickHouse) throws Exception {
    Function<String, String> file =
        retention ->
            Scene.EVENTS.formatted("reject")
                + (inClickHouse ? scene.ledger(retention) : "report: { " + retention + " }");
    scene
        .connect(file.apply("retention: P1D"))
        .update(LOAD + " SETTINGS floe.run_id = 'old', floe.load_key = 'k'");
    Client keeping = scene.connect(file.apply("retention: p1y"));
    keeping.update("INSERT INTO ch.events VALUES (5, 'e')");
    assertThat(keeping.rows("SELECT run_id FROM floe.runs")).hasSize(2);

    Client purging = scene.connect(file.apply("retention: PT0.001S"));
    assertThat(purging.update(LOAD + " SETTINGS floe.load_key = 'k'").warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9008");

    assertThat(purging.rows("SELECT run_id FROM floe.runs WHERE status <> 'skipped'")).isEmpty();
    assertThat(purging.rows("SELECT * FROM floe.rejected")).isEmpty();
    assertThat(purging.rows("SELECT run_id FROM floe.outstanding")).containsExactly("old", "old");
    if (inClickHouse) {
      assertThat(dashboard("SELECT count() FROM floe.reject_rows")).containsExactly("2");
    }
  }

  @Test
  void everyRequestOfALoadCarriesItsRunId() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.source ENGINE = MergeTree ORDER BY id AS SELECT 1 AS id, 'a' AS email");
    FaultProxy proxy = scene.proxy();
    Client floe = connect("");
    floe.rows("SELECT * FROM floe.runs");
    proxy.follow((index, request) -> Fault.NONE);

    floe.update(
        "INSERT OVERWRITE ch.events SELECT * FROM ch.source SETTINGS floe.run_id = 'night.7'");

    assertThat(proxy.requests())
        .hasSizeGreaterThan(15)
        .allMatch(request -> request.contains("query_id=floe-night.7-"));
    scene.clickHouse("SYSTEM FLUSH LOGS");
    assertThat(
            scene.clickHouse(
                "SELECT count() FROM system.query_log WHERE query_id LIKE 'floe-night.7-%' AND query LIKE 'EXCHANGE%$db%' AND type = 'QueryFinish'"))
        .isEqualTo("1");
  }
}
