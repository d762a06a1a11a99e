package io.floe.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.ClientProcess;
import io.floe.testing.Sales;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import java.io.IOException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Publications of several steps that stop half way, and the runs that finish them. */
@Tag(Servers.ANY_RELEASE)
class RecoveryTest extends SceneTest {
  private static final String ROWS =
      " ch.events VALUES (5, '2024-02-07', 7), (6, '2024-04-01', 8) SETTINGS floe.load_key = 'night'";
  private static final String STATE =
      "SELECT status, target_state, accepted_total FROM floe.runs WHERE load_key = 'night' ORDER BY started_at LIMIT 1";

  private FaultProxy proxy;
  private Client floe;

  @BeforeEach
  void createSalesWithTwoViews() throws Exception {
    scene.clickHouseScript(
        Sales.EVENTS
            + ";\n"
            + Sales.totals("totals", "", "events")
            + "CREATE MATERIALIZED VIEW $db.with_inner ENGINE = MergeTree PARTITION BY id % 2 ORDER BY id AS SELECT id FROM $db.events;\n"
            + "INSERT INTO $db.events "
            + Sales.THREE_MONTHS);
    proxy = scene.proxy();
    floe = scene.connect();
  }

  /** Cuts the driver off at the n-th request that changes a table, which may still arrive. */
  private void cutOffAt(int step, boolean arrives) {
    AtomicInteger steps = new AtomicInteger();
    proxy.follow(
        (index, request) ->
            steps.get() >= step
                ? Fault.FORBIDDEN
                : Trial.publishes(request) && steps.incrementAndGet() == step
                    ? (arrives ? Fault.LOST_REPLY : Fault.UNAVAILABLE)
                    : Fault.NONE);
  }

  private String interrupted(String verb, int step, boolean arrives) {
    cutOffAt(step, arrives);
    String error = floe.error(step == 1 ? 4003 : 4005, "INSERT " + verb + ROWS);
    proxy.follow((index, request) -> Fault.NONE);
    return error;
  }

  private void assertEveryTableHas(String ids) throws IOException {
    assertThat(String.join(" ", scene.events("id"))).isEqualTo(ids);
    assertThat(String.join(" ", scene.clickHouseRows("SELECT id FROM $db.with_inner")))
        .isEqualTo(ids);
    assertThat(scene.clickHouseRows(Sales.byMonth("totals")))
        .isEqualTo(
            scene.clickHouseRows(
                "SELECT toMonth(day) AS m, sum(amount) FROM $db.events GROUP BY m"));
    assertThat(scene.stagingTables()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "INTO, 1, true",
    "INTO, 2, false",
    "INTO, 3, true",
    "OVERWRITE, 1, true",
    "OVERWRITE, 2, true",
    "OVERWRITE, 3, false",
    "OVERWRITE, 3, true"
  })
  void recoverFinishesWhatHadBegun(String verb, int step, boolean arrives) throws Exception {
    assertThat(interrupted(verb, step, arrives)).contains("floe.recover()");
    assertThat(floe.update("CALL floe.purge(CURRENT_TIMESTAMP + INTERVAL '1' DAY)").count())
        .isZero();

    assertThat(scene.connect().rows("CALL floe.recover()"))
        .singleElement()
        .asString()
        .contains("|success|published|");

    assertEveryTableHas(verb.equals("INTO") ? "1 2 3 4 5 6" : "5 6");
    assertThat(floe.row(STATE)).isEqualTo("success|published|2");
    assertThat(floe.update("INSERT " + verb + ROWS).warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9008");
    assertThat(floe.rows("CALL floe.recover()")).isEmpty();
  }

  @Test
  void theNextLoadFinishesFirstUnderAnyUrlOfTheServer() throws Exception {
    assertThat(interrupted("OVERWRITE", 2, false))
        .contains("partial", "Do not load these rows again");
    scene.proxy();
    Client next = scene.connect();
    String load = "INSERT INTO ch.events VALUES (7, '2024-02-08', 1)";
    next.update(load + " SETTINGS floe.dry_run = true");
    assertThat(floe.row(STATE)).isEqualTo("failed|partial|2");

    assertThat(next.update(load).warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9021", "published now");

    assertEveryTableHas("5 6 7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INTO", "OVERWRITE"})
  void whatHadChangedNothingIsUndoneAndItsKeyIsFree(String verb) throws Exception {
    interrupted(verb, 1, false);

    assertThat(floe.update("INSERT " + verb + ROWS).count()).isEqualTo(2);

    assertThat(floe.row(STATE)).isEqualTo("failed|untouched|0");
    assertEveryTableHas(verb.equals("INTO") ? "1 2 3 4 5 6" : "5 6");
  }

  @Test
  void aKilledClientsPublicationIsFinished() throws Exception {
    CompletableFuture<Process> client = new CompletableFuture<>();
    proxy.follow(
        (index, request) -> {
          if (request.contains("EXCHANGE") && request.contains("totals")) {
            client.join().destroyForcibly().waitFor();
            return Fault.UNAVAILABLE;
          }
          return Fault.NONE;
        });
    client.complete(ClientProcess.start(scene, "INSERT OVERWRITE" + ROWS));
    client.join().waitFor();
    proxy.follow((index, request) -> Fault.NONE);
    assertThat(floe.row(STATE)).isEqualTo("failed|unknown|2");

    assertThat(floe.rows("CALL floe.recover()")).hasSize(1);

    assertEveryTableHas("5 6");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO $db.totals VALUES ('2020-01-01', 1)",
        "INSERT INTO $db.with_inner VALUES (9)"
      })
  void aTableThatHasChangedSinceIsNotReplacedAndTheStagedRowsAreKept(String change)
      throws Exception {
    interrupted("OVERWRITE", 2, false);
    scene.clickHouse(change);
    List<String> totals = scene.clickHouseRows(Sales.byMonth("totals"));

    assertThat(floe.rows("CALL floe.recover()"))
        .singleElement()
        .asString()
        .contains("|failed|unknown|");

    assertThat(scene.clickHouseRows(Sales.byMonth("totals"))).isEqualTo(totals);
    List<String> kept = scene.stagingTables();
    assertThat(kept).hasSize(2);
    assertThat(floe.row("SELECT error FROM floe.runs")).contains(kept);
    floe.refuses(4007, "INSERT OVERWRITE" + ROWS);
    floe.update("INSERT OVERWRITE ch.events VALUES (7, '2024-02-08', 1)");
    assertThat(scene.stagingTables()).isEqualTo(kept);
  }

  @Test
  void anAppendIsFinishedWhateverOthersHaveAddedSince() throws Exception {
    interrupted("INTO", 2, false);
    scene.clickHouse("INSERT INTO $db.events VALUES (7, '2024-02-08', 1)");

    floe.rows("CALL floe.recover()");

    assertEveryTableHas("1 2 3 4 5 6 7");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAttachWhosePartsHaveMergedIsNeverRepeated(boolean alone) throws Exception {
    if (alone) {
      scene.clickHouse("TRUNCATE TABLE $db.totals");
    }
    interrupted("INTO", 2, true);
    scene.clickHouse("OPTIMIZE TABLE $db.totals FINAL");
    // With neither the old parts nor the log, nothing tells that the rows are there.
    proxy.rewrite(
        sql ->
            sql.replace("system.query_log", "system.no_log")
                .replace(
                    "WHERE database = '" + scene.name + "' AND table IN",
                    "WHERE active AND database = '" + scene.name + "' AND table IN"));

    assertThat(floe.rows("CALL floe.recover()"))
        .singleElement()
        .asString()
        .contains("|unknown|", "cannot be told");

    assertThat(scene.clickHouseRows(Sales.byMonth("totals")))
        .contains(alone ? "2|7" : "2|57", "4|8");
  }

  @ParameterizedTest
  @CsvSource({"2, copies", "4, with_inner"})
  void stagedRowsThatAreGoneAreNeverPublishedAsNone(int step, String table) throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.copies ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.events");
    scene.clickHouse(
        "CREATE MATERIALIZED VIEW $db.copier TO $db.copies AS SELECT id FROM $db.events");
    interrupted("OVERWRITE", step, false);
    String sameColumns =
        "SELECT table FROM system.columns WHERE database = '$db' AND startsWith(table, '_floe') GROUP BY table HAVING count() = 1";
    String swapped =
        " AND table "
            + (table.equals("copies") ? "NOT " : "")
            + "IN (SELECT name FROM system.tables WHERE partition_key != '')";
    for (String staging : scene.clickHouseRows(sameColumns + swapped)) {
      scene.clickHouse("TRUNCATE TABLE $db." + staging);
    }

    assertThat(floe.rows("CALL floe.recover()"))
        .singleElement()
        .asString()
        .contains("|unknown|", "kept as");

    assertThat(scene.clickHouseRows("SELECT id FROM $db." + table)).hasSize(4);
  }

  @Test
  void aStepThatWasConfirmedNeedsNoEvidenceLater() throws Exception {
    AtomicBoolean isCutOff = new AtomicBoolean();
    proxy.follow(
        (index, request) ->
            isCutOff.getAndSet(isCutOff.get() || Trial.publishes(request))
                ? Fault.FORBIDDEN
                : Fault.NONE);
    floe.refuses(4005, "INSERT INTO" + ROWS);
    scene.clickHouse("OPTIMIZE TABLE $db.events FINAL");
    proxy.follow((index, request) -> Fault.NONE);

    floe.rows("CALL floe.recover()");

    assertEveryTableHas("1 2 3 4 5 6");
    assertThat(proxy.requests()).noneMatch(request -> request.contains("DETACH"));
  }

  /**
   * As a crash of the server leaves it: the first of three parts, two of which share a partition.
   */
  @Test
  void anAttachThatWasCutShortGetsOnlyItsMissingParts() throws Exception {
    scene.clickHouse("CREATE TABLE $db.alone AS $db.events");
    scene.clickHouse("SYSTEM STOP MERGES $db.alone");
    cutOffAt(1, false);
    floe.refuses(
        4003,
        "INSERT INTO ch.alone VALUES (1, '2024-02-01', 1), (2, '2024-02-01', 1), (3, '2024-03-01', 1) SETTINGS floe.batch_rows = 1");
    scene.clickHouseScript(
        """
        CREATE TABLE $db.some AS $db.alone;
        SYSTEM STOP MERGES $db.some;
        ALTER TABLE $db.some ATTACH PARTITION ID '202402' FROM $db.%s;
        ALTER TABLE $db.some DROP PART '202402_2_2_0';
        ALTER TABLE $db.alone ATTACH PARTITION ID '202402' FROM $db.some
        """
            .formatted(scene.stagingTables().get(0)));
    proxy.follow((index, request) -> Fault.NONE);
    proxy.rewrite(sql -> sql.replace("uptime()", "0"));

    assertThat(floe.rows("CALL floe.recover()")).singleElement().asString().contains("|published|");

    assertThat(scene.clickHouseRows("SELECT id FROM $db.alone")).containsExactly("1", "2", "3");
  }

  @Test
  void noLoadPassesAPublicationThatCannotBeFinishedYet() throws Exception {
    interrupted("OVERWRITE", 2, false);
    proxy.follow((index, request) -> Trial.publishes(request) ? Fault.FORBIDDEN : Fault.NONE);

    assertThat(floe.error(3004, "INSERT INTO ch.events VALUES (7, '2024-02-08', 1)"))
        .contains("cannot be finished yet", "intents", "untouched");
    floe.refuses(3004, "CALL floe.recover()");
    floe.refuses(1005, "CALL floe.recover() SETTINGS floe.dry_run = true");

    proxy.follow((index, request) -> Fault.NONE);
    floe.rows("CALL floe.recover()");
    assertEveryTableHas("5 6");
  }

  @Test
  void aCancelBetweenTwoStepsDoesNotStopThem() throws Exception {
    try (Statement statement = floe.connection().createStatement()) {
      proxy.follow(
          (index, request) -> {
            if (Trial.publishes(request)) {
              statement.cancel();
            }
            return Fault.NONE;
          });

      statement.execute("INSERT OVERWRITE" + ROWS);
    }

    assertEveryTableHas("5 6");
  }

  @Test
  void aTableThatWasAlteredSinceDoesNotHoldUpLaterLoads() throws Exception {
    interrupted("INTO", 2, false);
    scene.clickHouse("ALTER TABLE $db.totals ADD COLUMN note String");

    assertThat(floe.update("INSERT INTO ch.events VALUES (7, '2024-02-08', 1)").warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9022", "kept as");
  }
}
