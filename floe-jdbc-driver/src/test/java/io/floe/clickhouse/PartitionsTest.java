package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.sandbox.proxy.ProxiedRequest;
import io.floe.testing.Client;
import io.floe.testing.Sales;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that replace some of a table's partitions: overwrite_partitions, and merges. */
@Tag(Servers.ANY_RELEASE)
class PartitionsTest extends SceneTest {
  private static final String BY_PARTITION = " SETTINGS floe.overwrite = 'partitions'";
  private static final String FEBRUARY =
      "INSERT OVERWRITE ch.events VALUES (2, '2024-02-07', 21)" + BY_PARTITION;

  @BeforeEach
  void createThreeMonths() throws IOException {
    scene.clickHouse(Sales.EVENTS + " COMMENT 'it''s ours'");
    // So that a mutation stays pending.
    scene.clickHouse("SYSTEM STOP MERGES $db.events");
    scene.clickHouse("INSERT INTO $db.events " + Sales.THREE_MONTHS);
  }

  /** The statements that write rows inside ClickHouse. */
  private static List<String> copies(FaultProxy proxy) {
    return proxy.requests().stream()
        .map(ProxiedRequest::body)
        .filter(sql -> sql.startsWith("INSERT INTO"))
        .toList();
  }

  @Test
  void onlyThePartitionsWithAcceptedRowsAreReplacedInOneStep() throws Exception {
    FaultProxy proxy = scene.proxy();
    Client floe = scene.connect(Sales.keyed("overwrite_partitions"));

    // The row for January is rejected, so January stays.
    assertThat(
            floe.update(
                    "INSERT OVERWRITE ch.events VALUES (2, '2024-02-07', 21), (NULL, '2024-01-01', 1), (5, '2024-04-01', 5)")
                .count())
        .isEqualTo(2);

    assertThat(scene.events("id, amount")).containsExactly("1|10", "2|21", "4|40", "5|5");
    assertThat(floe.row("SELECT write_mode, publish FROM floe.last_run"))
        .isEqualTo("overwrite_partitions|staged");
    assertThat(proxy.requests())
        .filteredOn(request -> request.body().matches("(?s)(ALTER TABLE \\S+events\\W|EXCHANGE).*"))
        .hasSize(1);
    assertThat(copies(proxy)).isEmpty();
    assertThat(
            scene.clickHouse(
                "SELECT comment FROM system.tables WHERE database = '$db' FORMAT TSVRaw"))
        .isEqualTo("it's ours");

    floe.update("INSERT INTO ch.events VALUES (6, '2024-02-01', 6)");
    assertThat(scene.events("id")).hasSize(5);
    floe.update(
        "INSERT OVERWRITE ch.events VALUES (7, '2024-02-01', 7) SETTINGS floe.overwrite = 'table'");
    assertThat(scene.events("id")).containsExactly("7");
  }

  @Test
  void noRowsReplaceNothingAndDirectIsRefused() throws Exception {
    Client floe = scene.connect();
    String none = "INSERT OVERWRITE ch.events SELECT * FROM ch.events WHERE id < 0" + BY_PARTITION;

    assertThat(floe.error(4001, none)).contains("no partition to replace", "allow_empty");
    floe.update(none + ", floe.allow_empty = true");
    assertThat(floe.error(4009, FEBRUARY + ", floe.publish = 'direct'")).contains("needs staged");
    assertThat(floe.error(1005, "SET floe.overwrite = 'months'")).contains("table or partitions");

    assertThat(scene.events("id")).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          # A key may move between two partitions that are both replaced, whichever comes first.
          (1, '2024-02-01', 1), (9, '2024-01-01', 9);                       1|1 4|40 9|9;        ''
          (9, '2024-02-01', 9), (1, '2024-02-01', 1);                       1|10 4|40 9|9;       1
          # With its one row rejected, March stays, and so does the key 4.
          (1, '2024-03-01', 1), (4, '2024-02-01', 4), (9, '2024-02-01', 9); 1|10 4|40 9|9;       0 1
          """)
  void keysAreCheckedAgainstThePartitionsThatStay(String rows, String content, String rejected)
      throws Exception {
    Client floe = scene.connect(Sales.keyed("overwrite_partitions"));
    for (boolean dry : List.of(true, false)) {
      floe.update(
          "INSERT OVERWRITE ch.events VALUES "
              + rows
              + " SETTINGS floe.batch_rows = 1, floe.dry_run = "
              + dry);

      assertThat(
              String.join(
                  " ",
                  floe.rows(
                      "SELECT row_index FROM floe.rejected WHERE errors LIKE '%unique%' AND dry_run = "
                          + dry
                          + " ORDER BY 1")))
          .isEqualTo(rejected);
    }
    assertThat(String.join(" ", scene.events("id, amount"))).isEqualTo(content);
    assertThat(floe.rows("SELECT run_id FROM floe.runs")).hasSize(2);
    assertThat(scene.stagingTables()).isEmpty();
  }

  @Test
  void aKeyInAPartitionThatStaysAbortsOrWarnsAsTheSeveritySays() throws Exception {
    Client floe = scene.connect(Sales.keyed("overwrite_partitions"));
    String load =
        "INSERT OVERWRITE ch.events VALUES (1, '2024-02-01', 1) SETTINGS floe.severity = ";

    assertThat(floe.error(4001, load + "'abort'")).contains("unique", "untouched");
    assertThat(floe.update(load + "'warn'").warnings())
        .anyMatch(warning -> warning.contains("FLOE-9005"));

    assertThat(scene.events("id")).containsExactly("1", "1", "4");
  }

  @ParameterizedTest
  @CsvSource({"2024-03-09, true", "2024-02-09, false"})
  void anotherWriterMayGoOnInThePartitionsThatStay(String day, boolean loads) throws Exception {
    scene
        .proxy()
        .follow(
            (index, request) -> {
              if (request.contains("FORMAT ArrowStream")) {
                scene.clickHouse("INSERT INTO $db.events VALUES (9, '" + day + "', 9)");
              }
              return Fault.NONE;
            });
    Client floe = scene.connect();

    if (loads) {
      floe.update(FEBRUARY);
    } else {
      floe.refuses(4006, FEBRUARY);
    }

    assertThat(String.join(" ", scene.events("id"))).isEqualTo(loads ? "1 2 4 9" : "1 2 3 4 9");
  }

  @Test
  void aPendingMutationIsNeverUndone() throws Exception {
    scene.clickHouse("ALTER TABLE $db.events DELETE WHERE id = 4 SETTINGS mutations_sync = 0");

    assertThat(scene.connect().error(4006, FEBRUARY)).contains("mutation", "untouched");

    scene
        .connect(Sales.keyed("merge_scd1"))
        .update("INSERT INTO ch.events VALUES (2, '2024-02-07', 21)");
    assertThat(scene.events("id, amount")).containsExactly("1|10", "2|21", "3|30");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          toStartOfMonth(day) AS month; toYYYYMM(month);            true
          toStartOfMonth(e.day) AS month; month;                    true
          day AS month;                 (toDayOfMonth(month), toYYYYMM(month)); true
          toStartOfMonth(day) AS month; toYear(month);              false
          toStartOfMonth(day) AS month; toMonth(month);             false
          toMonday(day) AS month;       toYYYYMM(month);            false
          day + id AS month;            toYYYYMM(month);            false
          toStartOfMonth(day) AS month; tuple();                    false
          """)
  void aViewKeepsItsOtherPartitionsOnlyIfEachComesFromOneOfTheTargets(
      String month, String partitioning, boolean isAligned) throws Exception {
    String query =
        "SELECT " + month + ", sum(amount) AS amount FROM $db.events AS e GROUP BY month";
    scene.clickHouseScript(
        """
        CREATE TABLE $db.totals (month Date, amount Int64) ENGINE = SummingMergeTree PARTITION BY %s ORDER BY month;
        CREATE MATERIALIZED VIEW $db.summer TO $db.totals AS %s;
        INSERT INTO $db.totals %2$s
        """
            .formatted(partitioning, query));
    Client floe = scene.connect();
    assertThat(floe.plan(FEBRUARY))
        .contains(isAligned ? "has the same partitions rebuilt" : "is rebuilt whole");

    floe.update(FEBRUARY);

    assertThat(scene.clickHouseRows("SELECT * FROM $db.totals FINAL"))
        .isEqualTo(scene.clickHouseRows(query));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          toDate(at) AS day;                                    true
          toDate(at, 'Asia/Kolkata') AS day;                    false
          min(toDate(at)) AS day;                               false
          toDate(at) AS day, stamps.at + 864000 AS at;          false
          """)
  void zonesAggregatesAndAliasesAreNotTakenForTheTargetsColumn(String items, boolean isAligned)
      throws Exception {
    scene.clickHouseScript(
        """
        CREATE TABLE $db.stamps (at DateTime('UTC')) ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY at;
        CREATE MATERIALIZED VIEW $db.days ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY day AS SELECT %s FROM $db.stamps
        """
            .formatted(items));

    assertThat(
            scene
                .connect()
                .plan("INSERT OVERWRITE ch.stamps VALUES ('2024-01-01 00:00:00')" + BY_PARTITION)
                .contains("same partitions"))
        .isEqualTo(isAligned);
  }

  @Test
  void aViewThatIsPartitionedAlikeKeepsItsHistoryBehindATtl() throws Exception {
    scene.clickHouseScript(
        "SYSTEM START MERGES $db.events;\n"
            + "ALTER TABLE $db.events MODIFY TTL day + INTERVAL 50 YEAR SETTINGS mutations_sync = 1;\n"
            + Sales.totals("totals", "PARTITION BY toYYYYMM(month)", "events")
            + "INSERT INTO $db.totals VALUES ('1971-06-01', 5), ('2024-02-01', 50)");

    scene.connect().update(FEBRUARY);

    assertThat(scene.clickHouseRows(Sales.byMonth("totals"))).containsExactly("2|21", "6|5");
    assertThat(
            scene
                .connect(Sales.keyed("merge_scd1"))
                .error(4009, "INSERT INTO ch.events VALUES (2, '2024-02-07', 1)"))
        .contains("rebuild_views");
  }

  @Test
  void aMergeRewritesOnlyThePartitionsThatItTouches() throws Exception {
    // Only a part that is written from now on has this column.
    scene.clickHouse("ALTER TABLE $db.events ADD COLUMN stored UInt8");
    Client floe = scene.connect(Sales.keyed("merge_scd1"));

    // The key 3 moves from February to April.
    floe.update(
        "INSERT INTO ch.events (id, \"day\", amount) VALUES (3, '2024-04-01', 31), (5, '2024-03-01', 5)");

    assertThat(scene.events("id, toMonth(day), amount"))
        .containsExactly("1|1|10", "2|2|20", "3|4|31", "4|3|40", "5|3|5");
    assertThat(
            scene.clickHouseRows(
                "SELECT DISTINCT partition_id FROM system.parts_columns WHERE database = '$db' AND active AND column = 'stored'"))
        .containsExactly("202402", "202403", "202404");
  }

  @Test
  void scd2ClosesVersionsInTheirOwnPartitionsAndAnUnchangedLoadSwapsNothing() throws Exception {
    scene.clickHouseScript(
        """
        DROP TABLE $db.events SYNC;
        CREATE TABLE $db.events (id Int64, day Date, amount Int64, __floe_is_current Bool, __floe_valid_from DateTime64(6, 'UTC'),
          __floe_valid_to Nullable(DateTime64(6, 'UTC'))) ENGINE = MergeTree PARTITION BY (toYYYYMM(day), __floe_is_current) ORDER BY id
        """);
    FaultProxy proxy = scene.proxy();
    Client floe = scene.connect(Sales.keyed("merge_scd2"));
    String load = "INSERT INTO ch.events (id, \"day\", amount) ";
    floe.update(load + Sales.THREE_MONTHS);
    floe.update(load + "VALUES (2, '2024-03-01', 21), (1, '2024-01-05', 10)");
    proxy.follow((index, request) -> Fault.NONE);

    floe.update(load + "VALUES (2, '2024-03-01', 21)");

    assertThat(scene.events("id, amount, __floe_is_current"))
        .containsExactly("1|10|true", "2|20|false", "2|21|true", "3|30|true", "4|40|true");
    assertThat(proxy.requests()).noneMatch(request -> request.contains("EXCHANGE"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"(amount)", "(amount, gone)"})
  void aReplacingTableReadsTheSameAfterAMergeOfOtherKeys(String arguments) throws Exception {
    scene.clickHouseScript(
        """
        DROP TABLE $db.events SYNC;
        CREATE TABLE $db.events (id Int64, day Date, amount UInt64, gone UInt8) ENGINE = ReplacingMergeTree%s PARTITION BY toYYYYMM(day) ORDER BY id;
        INSERT INTO $db.events VALUES (1, '2024-01-01', 1, 0), (2, '2024-01-01', 9, 0), (3, '2024-01-01', 1, 0);
        INSERT INTO $db.events VALUES (1, '2024-02-01', 2, 1), (2, '2024-02-01', 2, 0), (3, '2024-02-01', 2, 0), (4, '2024-02-01', 2, 0)
        """
            .formatted(arguments));
    String others = "SELECT * FROM $db.events FINAL WHERE id != 4";
    List<String> before = scene.clickHouseRows(others);

    scene
        .connect(Sales.keyed("merge_scd1"))
        .update("INSERT INTO ch.events VALUES (4, '2024-02-02', 1, 0)");

    assertThat(scene.clickHouseRows(others)).isEqualTo(before);
    assertThat(scene.clickHouseRows("SELECT amount FROM $db.events WHERE id = 4"))
        .containsExactly("1");
  }

  @Test
  void morePartitionsThanOneStatementNames() throws Exception {
    scene.clickHouseScript(
        """
        CREATE TABLE $db.wide (id Int64, v String) ENGINE = MergeTree PARTITION BY toString(id) ORDER BY id;
        INSERT INTO $db.wide SELECT number, 'old' FROM numbers(520) SETTINGS max_partitions_per_insert_block = 0
        """);

    scene.connect().update("INSERT OVERWRITE ch.wide VALUES (7, 'new')" + BY_PARTITION);

    assertThat(scene.clickHouseRows("SELECT v, count() FROM $db.wide GROUP BY v"))
        .containsExactly("new|1", "old|519");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          day;                            day Date
          (toYYYYMM(day), nullIf(id, 2)); day Date
          (toYYYYMM(day), id * 75 % 200); day Date
          day;                            day Nullable(Date)
          """)
  void aViewLosesEveryPartitionThatCameFromAReplacedOne(String partitioning, String day)
      throws Exception {
    scene.clickHouseScript(
        """
        CREATE TABLE $db.copies (id Int32, %s, amount Int64) ENGINE = MergeTree PARTITION BY %s ORDER BY id SETTINGS allow_nullable_key = 1;
        CREATE MATERIALIZED VIEW $db.copier TO $db.copies AS SELECT * FROM $db.events;
        INSERT INTO $db.copies SELECT * FROM $db.events;
        ALTER TABLE $db.events DROP PARTITION 202402
        """
            .formatted(day, partitioning));
    Client floe = scene.connect();
    assertThat(floe.plan(FEBRUARY)).contains("same partitions");

    floe.update(FEBRUARY);

    assertThat(scene.clickHouseRows("SELECT id, amount FROM $db.copies"))
        .containsExactly("1|10", "2|21", "4|40");
  }

  @Test
  void aDryRunKnowsPartitionsWhoseIdsAreNotTheirValues() throws Exception {
    scene.clickHouseScript(
        """
        DROP TABLE $db.events SYNC;
        CREATE TABLE $db.events (id Int64, day Nullable(Date)) ENGINE = MergeTree PARTITION BY day ORDER BY id SETTINGS allow_nullable_key = 1;
        INSERT INTO $db.events VALUES (1, '2024-01-01'), (2, '2024-01-02')
        """);

    assertThat(
            scene
                .connect(Sales.keyed("overwrite_partitions"))
                .update(
                    "INSERT OVERWRITE ch.events VALUES (1, '2024-01-01'), (2, '2024-01-01') SETTINGS floe.dry_run = true")
                .count())
        .isOne();
  }
}
