package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.ClusterTest;
import io.floe.testing.Imitations;
import io.floe.testing.Sales;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ClickHouse 24.3 as the proxy imitates it, and users whose profiles or grants are narrow. */
class OlderReleaseTest extends ClusterTest {
  private FaultProxy proxy;

  @BeforeEach
  void imitate() throws IOException {
    proxy = scene.proxy();
    proxy.rewrite(Imitations::release24_3);
  }

  @Test
  void everyWriteModeIsStagedWithWhatThatReleaseHas() throws Exception {
    scene.clickHouseScript(
        """
        CREATE TABLE $db.events (id Nullable(Int64), day Date, amount Int64) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id
          SETTINGS allow_nullable_key = 1, index_granularity_bytes = 0, min_bytes_for_wide_part = 0;
        CREATE MATERIALIZED VIEW $db.amounts ENGINE = MergeTree PARTITION BY amount % 2 ORDER BY amount AS SELECT amount FROM $db.events
        """);
    Client floe = scene.connect();
    String append = "INSERT INTO ch.events " + Sales.THREE_MONTHS;
    assertThat(floe.plan(append)).contains("publish=[staged]", "partitions change one by one");

    floe.update(append);
    floe.update("INSERT OVERWRITE ch.events VALUES (1, '2024-01-01', 1), (2, '2024-02-01', 2)");
    floe.update(
        "INSERT OVERWRITE ch.events VALUES (3, '2024-02-01', 4) SETTINGS floe.overwrite = 'partitions'");
    scene
        .connect(Sales.keyed("merge_scd1"))
        .update("INSERT INTO ch.events VALUES (1, '2024-01-01', 6)");

    assertThat(scene.events("id, amount")).containsExactly("1|6", "3|4");
    assertThat(scene.clickHouseRows("SELECT * FROM $db.amounts")).containsExactly("4", "6");
    assertThat(proxy.requests())
        .noneMatch(
            request ->
                Imitations.SETTINGS_AFTER_24_3.stream()
                    .anyMatch(name -> request.contains(name + "=")));
    // A restart would bring the replaced rows back.
    assertThat(proxy.requests()).noneMatch(request -> request.contains("REPLACE PARTITION"));
    assertThat(proxy.requests())
        .filteredOn(request -> request.contains("CHECK GRANT"))
        .as("once in a session")
        .hasSize(2);
  }

  @Test
  void aServerThatLacksAttachAllWhateverItsVersionGetsEachPartitionNamed() throws Exception {
    scene.clickHouse(Sales.EVENTS);
    proxy.rewrite(sql -> sql.contains("version()") ? sql : Imitations.release24_3(sql));
    Client floe = scene.connect();

    floe.update("INSERT INTO ch.events " + Sales.THREE_MONTHS);
    floe.update("INSERT INTO ch.events " + Sales.THREE_MONTHS);

    assertThat(scene.events("id")).hasSize(8);
    assertThat(proxy.requests())
        .filteredOn(request -> request.contains("PARTITION ALL"))
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"inserter, direct, direct", "stager, staged, direct", "loader, staged, staged"})
  void grantsAreFoundOutWithAndWithoutCheckGrant(String user, String alone, String withAView)
      throws Exception {
    scene.clickHouseScript(
        Sales.EVENTS
            + ";\nCREATE TABLE $db.viewed AS $db.events;\n"
            + Sales.totals("totals", "", "viewed"));
    scene.properties.put("CH_USER", user);
    for (UnaryOperator<String> server :
        List.<UnaryOperator<String>>of(Imitations::release24_3, sql -> sql)) {
      proxy.rewrite(server);
      Client floe = scene.connect();

      floe.update("INSERT INTO ch.events " + Sales.THREE_MONTHS);
      assertThat(floe.row("SELECT publish FROM floe.last_run")).isEqualTo(alone);
      floe.update("INSERT INTO ch.viewed " + Sales.THREE_MONTHS);
      assertThat(floe.row("SELECT publish FROM floe.last_run")).isEqualTo(withAView);
      if (withAView.equals("direct")) {
        assertThat(floe.error(4009, "INSERT OVERWRITE ch.viewed " + Sales.THREE_MONTHS))
            .contains("lacks grants", "CREATE VIEW");
      }
    }
  }

  @Test
  void aTimestampThatTheReleaseWouldShowAsAnotherIsRejected() throws Exception {
    scene.createEvents("at Nullable(DateTime64(3, 'UTC')), many Array(DateTime64(0, 'UTC'))");
    Client floe = scene.connect();

    floe.update(
        """
        INSERT INTO ch.events VALUES ('9999-12-31 00:00:00', '[]'), ('0001-01-01 00:00:00', '[]'), ('2300-01-01 00:00:00', '[]'),
          ('1899-12-31 23:59:59.999', '[]'), (NULL, '["9999-12-31 00:00:00"]'), ('1900-01-01 00:00:00', '[]'), ('2299-12-31 23:59:59.999', '[]')
        SETTINGS floe.severity = 'reject'
        """);

    assertThat(scene.events("at"))
        .containsExactly("1900-01-01 00:00:00.000", "2299-12-31 23:59:59.999");
    assertThat(floe.rows("SELECT errors FROM floe.rejected"))
        .hasSize(5)
        .allMatch(errors -> errors.contains("cast_error"));
  }

  @Test
  void aLostBatchIsResentToViewsByAUserWithOnlySelectAndInsert() throws Exception {
    scene.clickHouseScript(
        Sales.EVENTS
            + " SETTINGS non_replicated_deduplication_window = 100;\n"
            + """
            CREATE TABLE $db.copies AS $db.events;
            CREATE MATERIALIZED VIEW $db.first TO $db.copies AS SELECT * FROM $db.events;
            CREATE MATERIALIZED VIEW $db.second TO $db.copies AS SELECT * FROM $db.events
            """);
    scene.properties.put("CH_USER", "inserter");
    proxy.breakOnce("FORMAT ArrowStream", Fault.LOST_REPLY);

    Client.Update update =
        scene
            .connect()
            .update(
                "INSERT INTO ch.events "
                    + Sales.THREE_MONTHS
                    + " SETTINGS insert_deduplication_token = 'mine'");

    assertThat(update.warnings()).isEmpty();
    assertThat(
            scene.clickHouseRows(
                "SELECT _table, count() FROM merge('$db', '^(events|copies)$') GROUP BY _table"))
        .containsExactly("copies|8", "events|4");
    assertThat(proxy.requests())
        .filteredOn(request -> request.contains("FORMAT ArrowStream"))
        .allMatch(
            request ->
                request.contains(
                    "update_insert_deduplication_token_in_dependent_materialized_views=1"));
  }

  @Test
  void aTypeThatNeedsASettingIsStagedUnderIt() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (at Time) ENGINE = MergeTree ORDER BY tuple() SETTINGS enable_time_time64_type = 1");
    proxy.follow(
        (index, request) -> {
          proxy.rewrite(
              sql ->
                  sql.startsWith("CREATE TABLE IF")
                          && !request.contains("enable_time_time64_type=1")
                      ? "CREATE TABLE t (at Time) ENGINE = Memory SETTINGS enable_time_time64_type = 0"
                      : sql);
          return Fault.NONE;
        });

    scene.connect().update("INSERT OVERWRITE ch.events VALUES (TIME '10:11:12')");

    assertThat(scene.events("at")).containsExactly("10:11:12");
  }

  @Test
  void aLockedSettingIsDoneWithoutOrRefusedBeforeAnythingIsWritten() throws Exception {
    scene.clickHouseScript(Sales.EVENTS + ";\n" + Sales.totals("totals", "", "events"));
    String load =
        "INSERT INTO ch.events "
            + Sales.THREE_MONTHS
            + " SETTINGS floe.publish = 'direct', floe.load_key = 'k'";
    scene.properties.put("CH_USER", "locked");
    assertThat(scene.connect().error(3007, load))
        .contains("optimize_on_insert", "untouched", "profile");

    scene.properties.put("CH_USER", "limited");
    Client floe = scene.connect();
    assertThat(floe.update(load).count()).isEqualTo(4);
    assertThat(floe.update("INSERT OVERWRITE ch.events VALUES (5, '2024-01-01', 5)").warnings())
        .isEmpty();

    assertThat(scene.clickHouseRows(Sales.byMonth("totals"))).containsExactly("1|5");
  }

  @Test
  void aReadOnlyConnectionDoesNotKeepASettingFromTheOthers() throws Exception {
    scene.clickHouseScript(Sales.EVENTS + ";\nINSERT INTO $db.events " + Sales.THREE_MONTHS);
    Client floe =
        scene.connect(
            "  ro: { clickhouse: { url: '${CH_URL}', database: "
                + scene.name
                + ", credentials: ro } }\n",
            config ->
                config.replace(
                    "credentials:\n",
                    "credentials:\n  ro: { user: viewer, password: '${CH_PASSWORD}' }\n"));

    floe.update("SET clickhouse.max_insert_threads = 3");

    assertThat(floe.update("INSERT INTO ch.events SELECT * FROM ro.events").warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9026", "max_insert_threads");
    assertThat(proxy.requests())
        .filteredOn(request -> request.contains("FORMAT ArrowStream"))
        .singleElement()
        .matches(request -> request.contains("max_insert_threads=3"));
    scene.properties.put("CH_USER", "viewer");
    assertThat(scene.connect().error(1005, "SET clickhouse.max_insert_threads = 3"))
        .contains("profile");
  }

  @Test
  void jsonKeepsItsNumbersAndMixedArraysUnderTheOldDefaults() throws Exception {
    scene.createEvents("id Int64, j JSON");
    Client floe = scene.connect();
    floe.update("SET clickhouse.compatibility = '25.3'");
    List<String> values =
        List.of(
            "{\"a\":5}",
            "{\"a\":[1,true]}",
            "{\"a\":[1,\"b\"]}",
            "{\"a\":[{\"b\":1},2]}",
            "{\"a\":[[1],2]}");

    for (String value : values) {
      floe.update(
          "INSERT INTO ch.events VALUES (%s, '%s')".formatted(values.indexOf(value), value));
    }

    assertThat(floe.rows("SELECT j FROM ch.events ORDER BY id")).isEqualTo(values);
  }

  @Test
  void aUserWhoMayNotStageLeavesAnInterruptedRunToOneWhoMay() throws Exception {
    scene.clickHouseScript(Sales.EVENTS + ";\n" + Sales.totals("totals", "", "events"));
    Client loader = scene.connect();
    proxy.follow(
        (index, request) ->
            request.contains("EXCHANGE") && request.contains("totals")
                ? Fault.FORBIDDEN
                : Fault.NONE);
    loader.refuses(4005, "INSERT OVERWRITE ch.events " + Sales.THREE_MONTHS);
    proxy.follow((index, request) -> Fault.NONE);
    scene.properties.put("CH_USER", "inserter");

    assertThat(scene.connect().error(4009, "INSERT INTO ch.events VALUES (5, '2024-01-01', 5)"))
        .contains("cannot be finished yet", "grants");

    scene
        .connect(
            "  rw: { clickhouse: { url: '${CH_URL}', database: "
                + scene.name
                + ", credentials: rw } }\n",
            config ->
                config.replace(
                    "credentials:\n",
                    "credentials:\n  rw: { user: loader, password: '${CH_PASSWORD}' }\n"))
        .rows("CALL floe.recover()");
    assertThat(scene.clickHouseRows(Sales.byMonth("totals")))
        .containsExactly("1|10", "2|50", "3|40");
    assertThat(scene.stagingTables()).isEmpty();
  }
}
