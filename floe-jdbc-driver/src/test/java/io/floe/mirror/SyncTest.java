package io.floe.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** What the tests of mirrors and their parts share. */
abstract class SyncTest extends SceneTest {
  static final String ORDERS =
      """
      CREATE TABLE orders (id integer PRIMARY KEY, amount numeric(6,2), email text, at timestamp NOT NULL DEFAULT '2025-01-01');
      INSERT INTO orders SELECT g, g, 'u' || g || '@x.org', timestamp '2024-01-01' + g * interval '1 day' FROM generate_series(1, 5) g;
      """;
  static final String INCREMENTAL = "incremental_mode: row, watermark: { column: at }";
  static final String EMAIL_REQUIRED = "schema: { columns: [{ name: email, nullable: false }] }";
  static final String EMAIL_HASHED = "pii: { columns: [{ name: email, strategy: hash }] }";

  /** The mirror erp from pg to ch. Its further keys are flow YAML. */
  Client mirror(String keys) throws Exception {
    return mirror("connection: pg", "connection: ch", keys);
  }

  Client mirror(String from, String to, String keys) throws Exception {
    return scene.connect(
        "mirrors:\n  - { name: erp, from: { %s }, to: { %s }, %s }\n".formatted(from, to, keys));
  }

  /** With those keys for the table orders. */
  Client mirrorOrders(String... keys) throws Exception {
    return mirror("tables: { orders: { " + String.join(", ", keys) + " } }");
  }

  /**
   * The entity events, which reads pg's orders. The arguments are further keys of its clickhouse
   * block, its sink and itself.
   */
  Client entity(String table, String sink, String keys) throws Exception {
    return scene.connect(
        """
        entities:
          - { name: events, source: { odbc: { connection: pg, query: "SELECT * FROM orders" } },
              sink: { accepted: { clickhouse: { connection: ch, table: events, %s } }, %s }, %s }
        """
            .formatted(table, sink, keys));
  }

  /** Runs all, and returns the warnings. */
  static String run(Client floe) throws SQLException {
    return warningsOf(floe, "CALL floe.run()");
  }

  static String warningsOf(Client floe, String sql) throws SQLException {
    try (Statement statement = floe.connection().createStatement()) {
      statement.execute(sql);
      return String.join("\n", Client.messages(statement.getWarnings()));
    }
  }

  static List<String> lastRun(Client floe, String columns) throws SQLException {
    return floe.rows("SELECT " + columns + " FROM floe.last_run");
  }

  static void assertAgrees(Client floe) throws SQLException {
    assertThat(floe.rows("CALL floe.verify()"))
        .isNotEmpty()
        .allMatch(row -> row.contains("|true|"));
  }

  List<String> target(String columns, String table) throws IOException {
    return scene.clickHouseRows("SELECT " + columns + " FROM $db." + table);
  }

  /** Each column's name and type, in order. */
  String types(String table) throws IOException {
    return String.join(
        ", ",
        scene
            .clickHouse(
                "SELECT name || ' ' || type FROM system.columns WHERE database = '$db' AND table = '"
                    + table
                    + "' ORDER BY position FORMAT TSVRaw")
            .lines()
            .toList());
  }

  JsonNode report(Client floe, String entity) throws Exception {
    return scene.json("report/run_" + lastRun(floe, "run_id").get(0) + "/" + entity + "/run.json");
  }
}
