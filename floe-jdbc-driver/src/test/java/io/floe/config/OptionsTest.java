package io.floe.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.Loopback;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest extends SceneTest {
  @Test
  void laterSettingsWinAndStayInTheirSession() throws Exception {
    scene.createEvents("id Int64, comment String DEFAULT getSetting('log_comment')");
    UnaryOperator<String> inFile =
        config ->
            config.replace(
                "credentials: warehouse }",
                "credentials: warehouse, settings: { log_comment: file } }");
    Client plain = scene.connect("", inFile);
    Client entity =
        scene.connect(
            "entities: [{ name: e, sink: { accepted: { clickhouse: { connection: ch, table: events,"
                + " settings: { log_comment: entity } } } } }]",
            inFile);
    scene.properties.put("clickhouse.log_comment", "property");
    Client property = scene.connect("", inFile);

    property.update("SET clickhouse.log_comment = 'a&b=''c'' é, +%'");
    property.update("INSERT INTO ch.events (id) SELECT 1");
    plain.update("INSERT INTO ch.events (id) SELECT 2");
    entity.update("INSERT INTO ch.events (id) SELECT 3");
    property.update("RESET ALL");
    property.update("INSERT INTO ch.events (id) SELECT 4");

    assertThat(scene.events("*"))
        .containsExactly("1|a&b='c' é, +%", "2|file", "3|entity", "4|property");
  }

  @Test
  void theSettingsTableShowsWhereEachComesFrom() throws Exception {
    scene.properties.put("floe.pushdown", "false");
    Client floe =
        scene.connect(
            Scene.EVENTS.formatted("reject"),
            config ->
                config.replace(
                    "credentials: warehouse }",
                    "credentials: warehouse, settings: { max_threads: 1, log_comment:"
                        + " \"${CH_PASSWORD}\" } }"));
    floe.update("SET clickhouse.max_threads = 2");
    floe.update("SET floe.batch_rows = 5");

    assertThat(
            floe.rows(
                "SELECT * FROM floe.settings settings WHERE name NOT IN ('floe.allow_empty', 'floe.parallelism') SETTINGS"
                    + " floe.batch_rows = 6"))
        .containsExactly(
            "clickhouse.log_comment|***|connection ch",
            "clickhouse.max_threads|2|SET",
            "floe.batch_rows|6|SETTINGS",
            "floe.dry_run|false|default",
            "floe.full_refresh|false|default",
            "floe.memory_limit|1GiB|default",
            "floe.overwrite|table|default",
            "floe.publish|auto|default",
            "floe.pushdown|false|URL or property",
            "floe.rebuild_views|false|default",
            "floe.retries|0|default",
            "floe.severity|abort|default",
            "floe.severity|reject|entity events");
  }

  @Test
  void settingsGoWithReadsAndBatchesButNotWithTheDriversOwnQueries() throws Exception {
    scene.createEvents("id Int64");
    Client floe = scene.connect();
    floe.update("set CLICKHOUSE.LOG_COMMENT to " + scene.name + ";");

    floe.update("INSERT INTO ch.events SELECT 1");
    floe.rows("SELECT * FROM ch.events");

    scene.clickHouse("SYSTEM FLUSH LOGS");
    assertThat(
            scene
                .clickHouse(
                    "SELECT query FROM system.query_log WHERE log_comment = '$db' AND type ="
                        + " 'QueryFinish' AND query NOT LIKE 'SELECT 1 SETTINGS%' ORDER BY"
                        + " event_time_microseconds")
                .lines())
        .satisfiesExactly(
            insert -> assertThat(insert).startsWith("INSERT INTO").contains("ArrowStream"),
            read -> assertThat(read).startsWith("SELECT").contains("toInt64(t.`id`)"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1005 | Did you mean max_insert_threads? | SET clickhouse.max_insert_thread = 2
          1005 | cannot take that value           | SET clickhouse.max_insert_threads = 'many'
          1005 | no ClickHouse setting            | SET clickhouse.query_id = 'x'
          1005 | confirmed before it is stored    | SET clickhouse.wait_for_async_insert = 0
          1005 | column's default                 | SET clickhouse.input_format_null_as_default = true
          1005 | cut without an error             | SET clickhouse.read_overflow_mode = 'break'
          1005 | warn, reject or abort            | SET floe.severity = 'loud'
          1005 | Did you mean floe.severity?      | SET floe.severty = 'warn'
          1005 | clickhouse.<setting>             | SET max_threads = 2
          1005 | Did you mean floe.severity?      | RESET floe.severty
          2001 | one name and one value           | SET floe.severity = warn; SELECT 1
          1005 | SETTINGS floe.load_key        | SET floe.load_key = 'a'
              1005 | belong to a load              | SELECT 1 SETTINGS floe.run_id = 'a'
              1005 | uuid_v4                       | SET clickhouse.log_comment = '${! now() }'
              2001 | End the whole statement       | INSERT INTO ch.events SETTINGS max_threads = 1 VALUES (1)
              2002 | Did you mean floe.run?        | CALL floe.rum()
              2002 | No entity has a query         | CALL floe.run()
              2002 | one timestamp                 | CALL floe.purge('last week')
              2005 | CURRENT_USER                     | SELECT CURRENT_USER
          2005 | DELETE                           | delete from ch.events
          2005 | CREATE                           | CREATE TABLE ch.t (id INT)
          2005 | More than one statement          | SELECT 1; SELECT 2
          """)
  void whatIsWrongOrUnbuiltIsRefusedByName(int code, String told, String sql) throws Exception {
    assertThat(scene.connect().error(code, sql)).contains(told);
  }

  @Test
  void aSettingThatNoServerCouldJudgeFailsAtFirstUse() throws Exception {
    scene.createEvents("id Int64");
    scene.properties.put("clickhouse.max_insert_thread", "2");
    assertThat(scene.connect().error(1005, "INSERT INTO ch.events SELECT 1"))
        .contains("max_insert_thread");

    scene.properties.put("CH_URL", "http://127.0.0.1:" + Loopback.freePort());
    assertThat(scene.connect().update("SET clickhouse.anything = 1").count()).isZero();
  }

  @Test
  void aStatementThatIsTooDeepIsRefused() throws Exception {
    Client floe = scene.connect();

    assertThat(floe.row("SELECT " + "(".repeat(50) + "1" + ")".repeat(50))).isEqualTo("1");
    floe.refuses(5004, "SELECT " + "(".repeat(100_000) + "1" + ")".repeat(100_000));
    floe.refuses(5004, "SELECT 1" + " + 1".repeat(20_000));
  }
}
