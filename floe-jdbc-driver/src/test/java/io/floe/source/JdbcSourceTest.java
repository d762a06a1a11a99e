package io.floe.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.Loopback;
import io.floe.testing.Client;
import io.floe.testing.OtherClient;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import io.floe.type.ValuesTest;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/**
 * What only {@code jdbc} connections have. {@link SourceTest} and {@link ValuesTest} hold the rest.
 */
class JdbcSourceTest extends SceneTest {
  @Test
  void binaryCopyGivesWhatTheServerPrints() throws Exception {
    // In batches of seven, so that most have only ordinary values, and an odd one comes at every
    // place of the others.
    scene.source(
        "jdbc_pg",
        """
        SELECT setseed(0.5);
        CREATE FUNCTION odd(g int) RETURNS boolean LANGUAGE sql AS 'SELECT g % 23 = 0';
        CREATE TABLE orders AS SELECT g AS id,
          round(((random() - 0.5) * 10 ^ (g % 50 - 25))::numeric, g % 31) AS free,
          CASE WHEN odd(g) THEN (ARRAY['NaN', 'Infinity', '-Infinity', '1e40', '0.000'])[1 + g % 5]::numeric WHEN g % 9 > 0 THEN round(g * 10 ^ (g % 13)::numeric) END::numeric AS whole,
          ((random() - 0.5) * 10 ^ (g % 16 - 3))::numeric(18, 3) AS sized,
          CASE WHEN odd(g) THEN 'NaN' ELSE ((random() - 0.5) * 10 ^ (-(g % 19)))::numeric END::numeric(20, 18) AS tiny,
          ((random() - 0.5) * 10 ^ (g / 150))::numeric(38, 4) AS wide,
          CASE WHEN g % 9 > 0 THEN date '0001-01-01' + (random() * 3652058 - CASE WHEN odd(g) THEN (g % 3 - 1) * -1700000 ELSE 0 END)::int END AS d,
          CASE WHEN g % 97 = 0 THEN '-infinity' ELSE timestamp '0001-01-01' + (random() * 3652058 + CASE WHEN odd(g) THEN (g % 3 - 1) * 1700000 ELSE 0 END) * interval '1 day' END::timestamp AS t
        FROM generate_series(1, 3000) g;
        ALTER TABLE orders ADD coarse timestamp(2), ADD instant timestamptz;
        UPDATE orders SET coarse = t, instant = t AT TIME ZONE 'UTC'
        """);
    List<String> columns =
        List.of("free", "whole", "sized", "tiny", "wide", "d", "t", "coarse", "instant");
    scene.createEvents(
        "id Int32, " + String.join(" Nullable(String), ", columns) + " Nullable(String)");

    scene
        .connect()
        .update(
            "INSERT INTO ch.events SELECT * FROM jdbc_pg.orders WHERE id <= 700 SETTINGS floe.batch_rows = 7");
    scene
        .connect()
        .update(
            "INSERT INTO ch.events SELECT * FROM jdbc_pg.orders WHERE sqrt(id) > sqrt(700) SETTINGS floe.batch_rows = 700");

    assertThat(
            scene.events(
                "id, "
                    + columns.stream()
                        .map(name -> "ifNull(" + name + ", '')")
                        .collect(joining(", "))))
        .containsExactlyElementsOf(
            scene.postgres("SELECT * FROM orders ORDER BY id").lines().toList());
  }

  @Test
  void aRejectHoldsTheSameTextAsThroughOdbc() throws Exception {
    scene.source(
        "jdbc_pg",
        "CREATE TABLE orders AS SELECT NULL::int AS id, 1.50::numeric(9, 2) AS n, date '2024-02-29' AS d, timestamp '2024-03-31 02:30:00.5' AS t, timestamptz '2024-03-01 10:00+02' AS i, true AS b");
    scene.createEvents(
        "id Int32, n Decimal(9, 2), d Date, t DateTime64(6), i DateTime64(6), b Bool");
    Client floe =
        scene.connect(
            "", config -> config.replace(", schema:", ", time_zone: Europe/Paris, schema:"));

    for (String source : List.of("pg", "jdbc_pg")) {
      floe.update(
          "INSERT INTO ch.events SELECT * FROM "
              + source
              + ".orders SETTINGS floe.severity = 'reject'");
    }

    assertThat(floe.row("SELECT count(*) FROM floe.rejected")).isEqualTo("2");
    assertThat(floe.row("SELECT DISTINCT errors, row_data FROM floe.rejected"))
        .contains(
            "Europe/Paris", "\"1.50\"", "\"2024-03-31 02:30:00.5\"", "\"2024-03-01 08:00:00+00\"");
  }

  @Test
  void aDatabaseWithNoProfileIsReadInNoZone() throws Exception {
    String url = "jdbc:h2:" + scene.folder().resolve("crm");
    try (Connection h2 = DriverManager.getConnection(url);
        Statement statement = h2.createStatement()) {
      // Kolkata's clocks skipped that first time.
      statement.execute(
          """
          CREATE TABLE orders (id int PRIMARY KEY, n numeric(30, 10), f real, b boolean, d date, t timestamp(9), z timestamp(3) with time zone, v clob, x blob);
          INSERT INTO orders VALUES (1, 12345678901234567890.0123456789, 0.1, true, '1582-10-10', '1942-09-01 00:30:00.123456789', '2024-03-01 10:00:00+02', 'é😀', X'00ff'),
            (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL), (3, 0, 0, false, '2024-01-01', '2024-01-01', '2024-01-01 00:00:00Z', '', X'')
          """);
    }
    Client floe =
        scene.connect(
            "  crm: { jdbc: { url: '"
                + url
                + "', partitions: { orders: { column: id, count: 2 } } } }\n");

    assertThat(floe.rows("SELECT * FROM crm.orders WHERE id < 3"))
        .containsExactly(
            "1|12345678901234567890.0123456789|0.1|true|1582-10-10|1942-09-01 00:30:00.123456789|2024-03-01 08:00:00|é😀|\\x00ff",
            "2|null|null|null|null|null|null|null|null");
    assertThat(floe.row("SELECT id FROM crm.orders WHERE d = DATE '2024-01-01' LIMIT 1"))
        .isEqualTo("3");
  }

  @Test
  void jarsMayBeAFolderAndBringAnotherPostgresDriver() throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT 1 AS id, 1.50 AS n, date 'infinity' AS d, 0.1::float8 AS f");
    scene.createEvents("id Int32, n String, d String, f Float64");
    Path jars = Files.createDirectory(scene.folder().resolve("drivers"));
    Files.copy(Scene.jarOf(PGConnection.class), jars.resolve("pg.JAR"));

    scene
        .connect("  own: { " + scene.block("jdbc_pg", "jars: drivers") + " }\n")
        .update("INSERT INTO ch.events SELECT * FROM own.orders");

    assertThat(scene.events("*")).containsExactly("1|1.50|infinity|0.1");
  }

  @Test
  void theInlineFormWorks() throws Exception {
    scene.postgres("CREATE TABLE orders AS SELECT 7 AS id");
    scene.createEvents("id Int32");
    Client floe =
        scene.connect(
            Scene.entity(
                "write_mode: append",
                "source: { format: jdbc, jdbc: { url: '%s', credentials: crm, schema: %s, query: SELECT * FROM orders } }"
                    .formatted(Servers.postgres().jdbcUrl("postgres"), scene.name)),
            config ->
                config.replace(
                    "credentials:\n",
                    "credentials:\n  crm: { user: etl, password: '${DB_PASSWORD}' }\n"));

    floe.rows("CALL floe.run() SETTINGS floe.run_id = 'r'");

    assertThat(floe.row("SELECT * FROM ch.events, jdbc.orders, jdbc_events.orders o"))
        .isEqualTo("7|7|7");
    assertThat(scene.json("report/run_r/events/run.json").at("/source/format").asText())
        .isEqualTo("jdbc");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      url: 'jdbc:nothing://u:hunter2@127.0.0.1/db'                        | 3009 | jdbc:nothing:..., since none on the class path
      url: 'jdbc:nothing:db;password=hunter2', jars: missing.jar          | 3009 | missing.jar is not a file
      url: 'jdbc:nothing:db;password=hunter2', jars: [floe.yml]           | 3009 | none in its jars
      url: 'jdbc:postgresql://127.0.0.1:$closed/db?password=hunter2'      | 3003 | refused
      url: 'jdbc:postgresql://127.0.0.1:port/db?password=hunter2'         | 3003 | jdbc:postgresql:...
      url: 'postgres://u:hunter2@127.0.0.1/db'                            | 1003 | not a JDBC URL
      url: 'jdbc:floe:floe.yml'                                           | 1003 | its own source
      """)
  void aMistakeIsNamedAndNoSecretShown(String keys, int code, String words) throws Exception {
    String connection =
        "  crm: { jdbc: { "
            + keys.replace("$closed", String.valueOf(Loopback.freePort()))
            + " } }\n";

    assertThat(
            Client.refusal(code, () -> scene.connect(connection).rows("SELECT * FROM crm.orders"))
                .getMessage())
        .contains("crm", words)
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
TRUNCATE orders; INSERT INTO orders VALUES ('2')          | 2
TRUNCATE part; INSERT INTO orders VALUES ('2')            | 2
ALTER TABLE orders ALTER code TYPE int USING code::int    | 65
""")
  void aCopyThatWaitsForItsTableReadsWhatIsThenInIt(String change, String code) throws Exception {
    scene.source(
        "jdbc_pg",
        "CREATE TABLE orders (code text, day int) PARTITION BY LIST (day); CREATE TABLE part PARTITION OF orders DEFAULT; INSERT INTO orders VALUES ('65')");
    Client floe = scene.connect();
    try (OtherClient other = new OtherClient(scene)) {
      other.run(change);
      Future<List<String>> read = other.blocks(() -> floe.rows("SELECT code FROM jdbc_pg.orders"));
      other.run("COMMIT");

      assertThat(read.get()).containsExactly(code);
    }
  }

  @Test
  void mariaDbWaitsForAReaderThatRests() throws Exception {
    scene.source("jdbc_maria", "CREATE TABLE orders (id int)");

    assertThat(
            scene
                .connect()
                .row(
                    "SELECT * FROM TABLE(floe.native_query('jdbc_maria', 'SELECT @@net_write_timeout AS seconds'))"))
        .isEqualTo("86400");
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1:1?password=hunter2", "u:hunter2@127.0.0.1/db"})
  void aUrlThatCannotBeParsedIsNotLogged(String address) {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(log, new SimpleFormatter());
    Logger.getLogger("").addHandler(handler);
    try {
      assertThat(
              Client.refusal(
                      3003,
                      () ->
                          scene
                              .connect(
                                  "  crm: { jdbc: { url: 'jdbc:postgresql://" + address + "' } }\n")
                              .rows("SELECT * FROM crm.orders"))
                  .getMessage())
          .contains("cannot parse")
          .doesNotContain("hunter2");
    } finally {
      Logger.getLogger("").removeHandler(handler);
      handler.close();
    }
    assertThat(log.toString(UTF_8)).doesNotContain("hunter2");
  }

  @Test
  void aConnectionThatTheServerEndedIsReplacedAndOneEndedMidwayFailsTheLoad() throws Exception {
    scene.source(
        "jdbc_pg",
        "CREATE VIEW orders AS SELECT g AS id, g = 70000 AND pg_terminate_backend(pg_backend_pid()) AS gone FROM generate_series(1, 900000) g");
    scene.createEvents("id Int32, gone Bool");
    Client floe = scene.connect();
    floe.rows("SELECT id FROM jdbc_pg.orders LIMIT 1");
    assertThat(
            scene.postgres(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'floe-jdbc'"))
        .contains("t");

    assertThat(floe.row("SELECT id FROM jdbc_pg.orders LIMIT 1")).isEqualTo("1");
    assertThat(floe.error(3005, "INSERT INTO ch.events SELECT * FROM jdbc_pg.orders"))
        .contains("untouched");
  }
}
