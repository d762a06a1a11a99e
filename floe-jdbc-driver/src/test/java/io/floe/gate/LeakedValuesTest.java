package io.floe.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Neither a row's value nor a secret reaches a message, a report or a log, and no path leads around
 * a mask.
 */
class LeakedValuesTest extends SceneTest {
  private static final String PRIVATE = "zq7private";
  private static final String MASKED =
      Scene.entity(
          "",
          "policy: { severity: reject }, schema: { columns: [{ name: email, type: string }] }, pii: { columns: [{ name: email, strategy: redact }] }");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      pg      | CAST(v AS integer)
      jdbc_pg | length(CAST(CAST(v AS json) AS text))
      lite    | json_extract(json_object(), v)
      """)
  void aSourcesErrorQuotesNoRow(String source, String failing) throws Exception {
    scene.source(
        source,
        "CREATE TABLE t AS SELECT '%s' AS v; CREATE VIEW ages AS SELECT %s AS age FROM t"
            .formatted(PRIVATE, failing));
    scene.createEvents("age Int32");
    Client floe = scene.connect();
    assertThat(
            floe.error(3006, "INSERT INTO ch.events SELECT * FROM " + source + ".ages")
                + floe.rows("SELECT error FROM floe.runs"))
        .doesNotContain(PRIVATE);
  }

  @Test
  void anErrorInAStatementOrAUrlQuotesNoValue() throws Exception {
    scene.createEvents("id Int64, email String");
    scene.clickHouse("INSERT INTO $db.events VALUES (1, '" + PRIVATE + "')");
    Client floe = scene.connect(MASKED);
    Map.of(
            "VALUES (1 '%s')",
            2001, "VALUES (1, 'O'%s')", 2001, "VALUES (1, '%s)", 2001, "SELECT 1, DATE '%s'", 2002)
        .forEach(
            (rows, code) ->
                assertThat(floe.error(code, "INSERT INTO ch.events " + rows.formatted(PRIVATE)))
                    .doesNotContain(PRIVATE)
                    .contains("line 1"));
    assertThat(
            floe.error(
                3007,
                "SELECT * FROM TABLE(floe.native_query('ch', 'SELECT toInt32(email) FROM events'))"))
        .doesNotContain(PRIVATE);
    for (String separator : List.of(";", "&", " ")) {
      assertThat(
              Client.refusal(
                      1001,
                      () ->
                          DriverManager.getConnection(
                              "jdbc:floe:floe.yml" + separator + "password=" + PRIVATE))
                  .getMessage())
          .doesNotContain(PRIVATE);
    }
  }

  @Test
  void aSecretInASettingStaysOutOfTheQueryLog() throws Exception {
    scene.createEvents("id Int64");
    String secret = PRIVATE + scene.name;
    scene.properties.put("API_TOKEN", secret);
    Function<String, UnaryOperator<String>> setting =
        name ->
            yaml ->
                yaml.replace(
                    "credentials: warehouse }",
                    "credentials: warehouse, settings: { " + name + ": '${API_TOKEN}' } }");
    Client floe = scene.connect("", setting.apply("format_custom_result_after_delimiter"));
    floe.update("INSERT INTO ch.events VALUES (1)");
    floe.rows("SELECT * FROM ch.events");
    assertThat(
            scene.connect("", setting.apply("log_comment")).error(1005, "SELECT * FROM ch.events"))
        .contains("holds a secret")
        .doesNotContain(secret);
    scene.clickHouse("SYSTEM FLUSH LOGS query_log");
    assertThat(
            scene.clickHouse(
                "SELECT query, Settings FROM system.query_log WHERE current_database = '$db'"))
        .contains("INSERT")
        .doesNotContain(secret);
  }

  @Test
  void aMaskHoldsThroughAnotherSpellingOfTheUrl() throws Exception {
    scene.createEvents("id Int64, email String");
    String other =
        "  other: { clickhouse: { url: '%s', database: %s, credentials: warehouse } }\n"
            .formatted(scene.properties.getProperty("CH_URL"), scene.name);
    FaultProxy proxy = scene.proxy();
    scene.connect(other + MASKED).update("INSERT INTO other.events VALUES (1, '" + PRIVATE + "')");
    proxy.close();
    assertThat(
            scene
                .connect(other + MASKED)
                .error(3003, "INSERT INTO other.events VALUES (2, '" + PRIVATE + "')"))
        .contains("cannot be asked whether it is other.events");
    assertThat(scene.events("*")).containsExactly("1|[REDACTED]");
  }

  @Test
  void anEntityWithNoMaskThatCannotBeAskedGivesAWarning() throws Exception {
    scene.createEvents("id Int64");
    String other =
        "  other: { clickhouse: { url: '%s', database: %s, credentials: warehouse } }\n"
            .formatted(scene.properties.getProperty("CH_URL"), scene.name);
    scene.proxy().close();
    Client floe = scene.connect(other + Scene.entity("", "policy: { severity: reject }"));
    assertThat(floe.update("INSERT INTO other.events VALUES (1)").warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9017", "rules are not applied");
    assertThat(scene.events("id")).containsExactly("1");
  }

  @Test
  void oneLoadKeyCannotServeTwoSpellingsOfOneTable() throws Exception {
    scene.createEvents("id Int64");
    String other =
        "  other: { clickhouse: { url: '%s', database: %s, credentials: warehouse } }\nentities:\n"
            .formatted(scene.properties.getProperty("CH_URL"), scene.name);
    String entity =
        "  - { name: %1$s, source: { format: odbc, odbc: { connection: lite, query: SELECT 1 } }, sink: { accepted: { clickhouse: { connection: %1$s, table: events } } } }\n";
    scene.proxy();
    assertThat(
            scene
                .connect(other + entity.formatted("ch") + entity.formatted("other"))
                .error(1005, "CALL floe.run() SETTINGS floe.load_key = 'k'"))
        .contains("load one table");
  }

  @Test
  void aMaskedValueInAnotherColumnStaysOutOfTheRejects() throws Exception {
    scene.sqlite("CREATE TABLE t AS SELECT 'x1' AS id, '" + PRIVATE + "' AS email");
    scene.createEvents("id Int64, note String, email String");
    Client floe = scene.connect(MASKED);
    floe.update("INSERT INTO ch.events VALUES ('" + PRIVATE + "', 'kept', 1)");
    floe.update("INSERT INTO ch.events SELECT id, lower(email), 'a' FROM lite.t");
    assertThat(
            floe.rows(
                "SELECT JSON_VALUE(row_data, '$.id'), JSON_VALUE(row_data, '$.note') FROM floe.rejected"))
        .containsExactly("[REDACTED]|kept", "x1|[REDACTED]");
  }
}
