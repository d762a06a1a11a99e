package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Overwrites and merges, and the choice between staged and direct publication. */
@Tag(Servers.ANY_RELEASE)
class WriteModeTest extends SceneTest {
  private static final String HISTORY =
      "now Bool, since DateTime64(6, 'UTC'), until Nullable(DateTime64(6, 'UTC'))";

  private Client merging(String mode, String options) throws Exception {
    return scene.connect(
        """
        entities:
          - name: events
            sink: { write_mode: %s, accepted: { clickhouse: { connection: ch, table: events }, merge: { %s } } }
            policy: { severity: warn }
            schema: { primary_key: [id], columns: [{ name: id, type: int64 }, { name: v, type: string }, { name: seen, type: int64 }] }
        """
            .formatted(mode, options));
  }

  private List<String> counts(Client floe, String... names) throws Exception {
    JsonNode output =
        scene
            .json("report/run_" + floe.row("SELECT run_id FROM floe.last_run") + "/events/run.json")
            .get("accepted_output");
    return Arrays.stream(names).map(name -> output.get(name).asText()).toList();
  }

  @Test
  void anOverwriteReplacesEveryPartitionAndKeepsTheDefinition() throws Exception {
    scene.clickHouse(
        """
        CREATE TABLE $db.events (id Int64 COMMENT 'key', twice Int64 MATERIALIZED id * 2, INDEX i twice TYPE minmax, PROJECTION p (SELECT id ORDER BY id))
        ENGINE = MergeTree PARTITION BY id ORDER BY tuple() SETTINGS non_replicated_deduplication_window = 7 COMMENT 'orders'\
        """);
    String definition = scene.clickHouse("SHOW CREATE $db.events");
    Client floe = scene.connect();
    floe.update("INSERT INTO TABLE ch.events VALUES (1), (2)");

    floe.update("INSERT OVERWRITE TABLE ch.events SELECT id + 1 FROM ch.events");
    floe.update("insert overwrite into ch.events (id) SELECT id + 1 FROM ch.events");
    assertThat(
            floe.error(
                4001, "INSERT OVERWRITE ch.events VALUES (NULL) SETTINGS floe.severity = reject"))
        .contains("every row was rejected", "allow_empty");

    assertThat(scene.events("id, twice")).containsExactly("3|6", "4|8");
    assertThat(scene.clickHouse("SHOW CREATE $db.events")).isEqualTo(definition);
    floe.update(
        "INSERT OVERWRITE ch.events SELECT id FROM ch.events WHERE id < 0 SETTINGS floe.allow_empty = true");
    assertThat(scene.events("*")).isEmpty();
    assertThat(scene.clickHouseTables()).containsExactly("events");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ReplacingMergeTree ORDER BY id                     | auto   | append
          ReplacingMergeTree(seen) ORDER BY id               | direct | append
          ReplacingMergeTree PARTITION BY seen ORDER BY id   | auto   | rebuild
          ReplacingMergeTree ORDER BY (id, seen)             | auto   | rebuild
          MergeTree PARTITION BY seen ORDER BY tuple()       | staged | rebuild
          """)
  void scd1ReplacesMatchesAndInsertsTheRest(String engine, String publish, String way)
      throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int64, v Nullable(String), seen Int64) ENGINE = " + engine);
    Client floe = merging("merge_scd1", "");
    floe.update("SET floe.publish = " + publish);
    floe.update("INSERT INTO ch.events VALUES (1, 'a', 1), (2, 'b', 1)");
    String insert =
        "INSERT INTO ch.events VALUES (2, NULL, 2), (3, 'c', 2), (3, 'repeated', 2), (4, 'd', 2)";

    assertThat(floe.update(insert).count()).isEqualTo(3);

    assertThat(
            scene.clickHouse("SELECT id, v FROM $db.events ORDER BY id SETTINGS final = 1").lines())
        .containsExactly("1\ta", "2\t\\N", "3\tc", "4\td");
    assertThat(
            counts(
                floe, "inserted_count", "updated_count", "target_rows_before", "target_rows_after"))
        .containsExactly("2", "1", "2", "4");
    assertThat(floe.plan(insert)).contains("merge=[" + way);
  }

  @Test
  void scd1KeepsIgnoredColumnsAndTheStoredValuesOfOtherRows() throws Exception {
    scene.createEvents(
        "id Int64, v String, seen Nullable(Int64), stamp UUID MATERIALIZED generateUUIDv4()");
    scene.clickHouse(
        "INSERT INTO $db.events VALUES (1, 'a', 1), (2, 'b', NULL), (9, 'deleted', 1)");
    scene.clickHouse("DELETE FROM $db.events WHERE id = 9");
    String untouched = scene.events("id, stamp").get(0);

    merging("merge_scd1", "ignore_columns: [seen]")
        .update("INSERT INTO ch.events VALUES (2, 'new', 5), (3, 'c', 5)");

    assertThat(scene.events("*")).containsExactly("1|a|1", "2|new|\\N", "3|c|5");
    assertThat(scene.events("id, stamp")).contains(untouched);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ignore_columns: [seen]", "compare_columns: [v]"})
  void scd2ClosesChangedRowsAndOpensNewOnes(String comparison) throws Exception {
    scene.createEvents("id Int64, v Nullable(String), seen Int64, " + HISTORY);
    Client floe =
        merging(
            "merge_scd2",
            comparison
                + ", scd2: { current_flag_column: now, valid_from_column: since, valid_to_column:"
                + " until }");
    floe.update("INSERT INTO ch.events VALUES (1, NULL, 1), (2, 'b', 1), (3, 'c', 1)");

    floe.update("INSERT INTO ch.events VALUES (1, NULL, 2), (2, NULL, 2), (4, 'd', 2)");
    assertThat(
            counts(floe, "inserted_count", "closed_count", "unchanged_count", "target_rows_after"))
        .containsExactly("2", "1", "1", "5");
    floe.update("INSERT INTO ch.events VALUES (2, 'b', 3)");

    assertThat(scene.events("id, seen, v, now, isNull(until)"))
        .containsExactly(
            "1|1|\\N|true|1",
            "2|1|b|false|0",
            "2|2|\\N|false|0",
            "2|3|b|true|1",
            "3|1|c|true|1",
            "4|2|d|true|1");
    assertThat(
            scene.events(
                "countIf(until > since AND (id, until) IN (SELECT id, since FROM $db.events))"))
        .containsExactly("2");
    assertThat(floe.error(2004, "INSERT INTO ch.events (id, now) VALUES (5, TRUE)"))
        .contains("by itself");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          merge_scd2 | MergeTree ORDER BY id         | auto   | __floe_is_current
          merge_scd1 | SummingMergeTree ORDER BY id  | auto   | engine is SummingMergeTree
          merge_scd1 | ReplacingMergeTree ORDER BY v | auto   | must keep apart
          merge_scd1 | MergeTree ORDER BY id         | direct | needs staged
          """)
  void aMergeThatWouldLoseRowsIsRefused(String mode, String engine, String publish, String told)
      throws Exception {
    scene.clickHouse("CREATE TABLE $db.events (id Int64, v String, seen Int64) ENGINE = " + engine);
    assertThat(
            merging(mode, "")
                .error(
                    4009,
                    "INSERT INTO ch.events VALUES (1, 'a', 1) SETTINGS floe.publish = " + publish))
        .contains(told);
  }

  @Test
  void aTargetWhoseTypesNeededASettingIsStaged() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (id LowCardinality(UInt16)) ENGINE = MergeTree ORDER BY id SETTINGS allow_suspicious_low_cardinality_types = 1");

    scene.connect().update("INSERT OVERWRITE ch.events VALUES (7)");

    assertThat(scene.events("*")).containsExactly("7");
  }

  @Test
  void scd2RefusesAnEngineThatWouldMergeTheVersionsOfOneSecond() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int64, email String, __floe_is_current Bool, __floe_valid_from DateTime, __floe_valid_to Nullable(DateTime)) ENGINE = ReplacingMergeTree ORDER BY (id, __floe_valid_from)");
    Client floe =
        scene.connect(
            Scene.EVENTS.formatted("reject").replace("sink: {", "sink: { write_mode: merge_scd2,"));

    assertThat(floe.error(4009, "INSERT INTO ch.events VALUES (1, 'a')")).contains("DateTime64(6");
  }

  @Test
  void aTargetThatFeedsAViewStillFeedsItAndGetsNothingOfAnAbortedLoad() throws Exception {
    scene.createEvents("id Int64");
    scene.clickHouse("CREATE TABLE $db.memory (id Int64) ENGINE = Memory");
    scene.clickHouse(
        "CREATE MATERIALIZED VIEW $db.copier TO $db.memory AS SELECT id FROM $db.events");
    Client floe = scene.connect();
    floe.update("SET floe.batch_rows = 1");

    floe.refuses(4001, "INSERT INTO ch.events VALUES (1), (2), ('x')");
    floe.update("INSERT INTO ch.events VALUES (3), (3)");
    floe.update("INSERT INTO ch.memory VALUES (4)");

    assertThat(floe.rows("SELECT DISTINCT publish FROM floe.runs")).containsExactly("direct");
    assertThat(floe.rows("SELECT * FROM ch.memory ORDER BY id")).containsExactly("3", "3", "4");
    assertThat(floe.error(4009, "INSERT OVERWRITE ch.events VALUES (5)"))
        .contains("copier", "direct");
    assertThat(floe.error(4009, "INSERT INTO ch.events VALUES (5) SETTINGS floe.publish = staged"))
        .contains("copier");
    floe.update("INSERT OVERWRITE ch.events VALUES (5) SETTINGS floe.publish = direct");
    assertThat(scene.events("*")).containsExactly("5");
  }

  @Test
  void aDirectLoadThatIsRefusedHalfwayIsPartialAndBlocksItsKey() throws Exception {
    scene.createEvents("id Int64");
    // A load does not foresee what a TTL expression refuses.
    scene.clickHouse("ALTER TABLE $db.events MODIFY TTL toDateTime(4000000000 + throwIf(id >= 3))");
    scene.clickHouse(
        "CREATE TABLE $db.buffer AS $db.events ENGINE = Buffer('$db', events, 1, 1, 1, 1, 1, 1,"
            + " 1)");
    Client floe = scene.connect();
    String insert =
        "INSERT INTO ch.events VALUES (1), (2), (3), (4) SETTINGS floe.publish = direct,"
            + " floe.batch_rows = 2, floe.load_key = k";

    assertThat(floe.error(4005, insert)).contains("state is partial", "first 2 are confirmed");
    assertThat(floe.error(4007, insert)).contains("partial", "new key");

    assertThat(scene.events("*")).containsExactly("1", "2");
    assertThat(
            floe.error(
                4009, "INSERT OVERWRITE ch.buffer VALUES (1) SETTINGS floe.publish = direct"))
        .contains("TRUNCATE");
  }

  @Test
  void eachModeWorksWithTheGrantsThatTheManualLists() throws Exception {
    try (EmbeddedClickHouse server = EmbeddedClickHouse.start();
        Scene own = new Scene(server.endpoint(), Servers.postgres())) {
      own.createEvents("id Int64, email String");
      own.properties.put("CH_USER", "inserter");
      Client inserter = own.connect(Scene.EVENTS.formatted("reject"));
      own.properties.put("CH_USER", "stager");
      Client stager =
          own.connect(
              Scene.EVENTS
                  .formatted("reject")
                  .replace("sink: {", "sink: { write_mode: merge_scd1,"));

      assertThat(inserter.update("INSERT INTO ch.events VALUES (1, 'a')").count()).isOne();
      assertThat(inserter.update("INSERT INTO ch.events VALUES (1, 'a')").count()).isZero();
      assertThat(inserter.error(4009, "INSERT OVERWRITE ch.events VALUES (1, 'a')"))
          .contains("GRANT");
      stager.update("INSERT OVERWRITE ch.events VALUES (2, 'b'), (3, 'c')");
      stager.update("INSERT INTO ch.events VALUES (3, 'new')");
      own.connect().update("INSERT INTO ch.events VALUES (4, 'd')");

      assertThat(stager.rows("SELECT publish FROM floe.runs"))
          .containsExactly("direct", "direct", "staged", "staged", "staged");
      assertThat(own.events("*")).containsExactly("2|b", "3|new", "4|d");
      assertThat(own.clickHouseTables()).containsExactly("events");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO ch.events %s",
        "INSERT OVERWRITE ch.events %s",
        "INSERT INTO ch.events %s SETTINGS floe.publish = direct"
      })
  @Tag("long")
  void aLoadOverAThousandPartitions(String insert) throws Exception {
    scene.postgres("CREATE VIEW orders AS SELECT generate_series(1, 1100) AS id");
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int32) ENGINE = MergeTree PARTITION BY id ORDER BY id");

    scene.connect().update(insert.formatted("SELECT * FROM pg.orders"));

    assertThat(scene.events("count(), uniqExact(_partition_id)")).containsExactly("1100|1100");
  }
}
