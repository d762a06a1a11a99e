package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deduplication tokens and batch-scoped values. */
class TokenTest extends SceneTest {
  private static final String TWO_ROWS = "INSERT INTO ch.events VALUES (1, 'a'), (2, 'b')";

  @BeforeEach
  void createATableWithAWindow() throws IOException {
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int64, email Nullable(String)) ENGINE = MergeTree ORDER BY id"
            + " SETTINGS non_replicated_deduplication_window = 100");
  }

  @Test
  void oneTokenTwiceLeavesTheRowsOnceInTheTargetAndInItsView() throws Exception {
    scene.clickHouse("CREATE TABLE $db.copies AS $db.events");
    scene.clickHouse(
        "CREATE MATERIALIZED VIEW $db.copier TO $db.copies AS SELECT * FROM $db.events");
    Client floe = scene.connect(Scene.EVENTS.formatted("abort"));
    floe.update("SET clickhouse.insert_deduplication_token = 'fixed'");
    floe.update("SET clickhouse.deduplicate_blocks_in_dependent_materialized_views = 1");

    floe.update(TWO_ROWS);
    floe.update(TWO_ROWS);
    assertThat(floe.error(4008, "INSERT INTO ch.events VALUES (3, 'c')"))
        .contains("other rows", "untouched");
    assertThat(
            floe.error(
                4008,
                TWO_ROWS + " SETTINGS insert_deduplication_token = 'other', floe.batch_rows = 1"))
        .contains("load_key", "untouched");

    assertThat(floe.rows("SELECT id FROM ch.events UNION ALL SELECT id FROM ch.copies"))
        .containsExactly("1", "2", "1", "2");
  }

  @Test
  void aViewWhoseTableIgnoresTheTokenGivesAWarning() throws Exception {
    scene.clickHouse(
        "CREATE MATERIALIZED VIEW $db.copies ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.events");

    assertThat(
            scene
                .connect()
                .update(TWO_ROWS + " SETTINGS insert_deduplication_token = 'a'")
                .warnings())
        .singleElement()
        .asString()
        .startsWith("FLOE-9011");
  }

  @Test
  void aTokenIsRefusedWhereItWouldDoNothing() throws Exception {
    scene.clickHouse("CREATE TABLE $db.plain (id Int64) ENGINE = MergeTree ORDER BY id");
    Client floe = scene.connect();
    floe.update("SET clickhouse.insert_deduplication_token = 'fixed'");

    assertThat(floe.error(4009, "INSERT INTO ch.plain VALUES (1)"))
        .contains("non_replicated_deduplication_window");
    assertThat(floe.error(4009, TWO_ROWS.replace("INTO", "OVERWRITE")))
        .contains("unless floe.publish is direct");
    floe.update("SET floe.publish = direct");
    floe.update(TWO_ROWS);
    floe.update(TWO_ROWS.replace("INTO", "OVERWRITE"));
    assertThat(scene.events("id")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"staged", "direct"})
  void aValueIsResolvedOncePerBatchAndKeptForItsRetry(String publish) throws Exception {
    FaultProxy proxy = scene.proxy();
    Client floe = scene.connect();
    proxy.breakOnce("ArrowStream", Fault.LOST_REPLY);
    floe.update(
        "SET clickhouse.log_comment = '${! run_id() } ${!batch_index()} ${! this.EMAIL } ${!"
            + " uuid_v4() }'");
    // The retry is allowed only on a server that has been up for longer than the batch.
    await(() -> Integer.parseInt(scene.clickHouse("SELECT uptime()")) > 3);

    floe.update(
        "INSERT INTO ch.events VALUES (1, 'a&b=''$1'), (2, 'x'), (3, 'é') SETTINGS floe.batch_rows"
            + " = 2, floe.run_id = '"
            + scene.name
            + "', floe.publish = "
            + publish);

    scene.clickHouse("SYSTEM FLUSH LOGS");
    List<String> sent =
        scene
            .clickHouse(
                "SELECT substring(log_comment, length('$db ') + 1) FROM system.query_log WHERE"
                    + " startsWith(log_comment, '$db') AND type = 'QueryFinish' ORDER BY"
                    + " event_time_microseconds FORMAT TSVRaw")
            .lines()
            .toList();
    assertThat(sent)
        .map(comment -> comment.replaceFirst(" [-\\w]{36}$", ""))
        .containsExactly("0 a&b='$1", "0 a&b='$1", "1 é");
    assertThat(sent.stream().map(comment -> comment.replaceFirst(".* ", "")).distinct()).hasSize(2);
    assertThat(floe.rows("SELECT id FROM ch.events ORDER BY id")).containsExactly("1", "2", "3");
  }

  @Test
  void nothingIsSentIfAValueCannotBeResolved() throws Exception {
    FaultProxy proxy = scene.proxy();
    Client floe = scene.connect();

    assertThat(floe.error(1005, TWO_ROWS + " SETTINGS log_comment = '${! this.mail }'"))
        .contains("Did you mean email?");
    assertThat(
            floe.error(
                1005,
                "INSERT INTO ch.events VALUES (1, 'a'), (2, NULL) SETTINGS"
                    + " insert_deduplication_token = '${! this.email }', floe.batch_rows = 1"))
        .contains("NULL", "untouched");

    assertThat(proxy.requests()).noneMatch(request -> request.contains("ArrowStream"));
  }
}
