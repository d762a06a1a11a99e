package io.floe.sql.procedure;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.Loopback;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Certificate;
import io.floe.testing.Client;
import io.floe.testing.ClientProcess;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Provokes each fault that floe.diagnose explains. */
class DiagnoseTest extends SceneTest {
  private static final String DIAGNOSE = "CALL floe.diagnose()";

  /** Each row by its subject, as ok|detail|remedy. */
  private static Map<String, String> bySubject(List<String> rows) {
    return rows.stream()
        .map(row -> row.split("\\|", 2))
        .collect(toMap(row -> row[0], row -> row[1]));
  }

  /** With those connections and entities beside the scene's own. */
  private Map<String, String> diagnose(String more) throws Exception {
    List<String> rows =
        scene
            .connect(
                more,
                config ->
                    config.replace(
                        "credentials:\n",
                        "credentials:\n  wrong: { user: loader, password: hush-hush }\n"))
            .rows(DIAGNOSE);
    assertThat(rows.toString())
        .doesNotContain(
            scene.properties.getProperty("DB_PASSWORD"),
            scene.properties.getProperty("CH_PASSWORD"),
            "hush-hush");
    return bySubject(rows);
  }

  /** In a JVM of its own, since the driver manager reads its environment once. */
  private Map<String, String> diagnoseUnder(Map<String, String> environment, String more)
      throws Exception {
    scene.config(more, UnaryOperator.identity());
    scene.properties.putAll(environment);
    assertThat(ClientProcess.start(scene, DIAGNOSE).waitFor()).isZero();
    return bySubject(
        Files.readAllLines(scene.folder().resolve("client.log")).stream()
            .filter(line -> line.startsWith("connection "))
            .toList());
  }

  private static void assertFails(String finding, int code, String detail, String remedy) {
    assertThat(finding).startsWith("false|FLOE-" + code);
    assertThat(finding.substring(0, finding.lastIndexOf('|'))).contains(detail);
    assertThat(finding.substring(finding.lastIndexOf('|'))).contains(remedy);
  }

  private static String clickHouse(String name, String url, String database, String more) {
    return "  %s: { clickhouse: { url: '%s', database: %s, %s } }\n"
        .formatted(name, url, database, more.isEmpty() ? "credentials: warehouse" : more);
  }

  private static String entity(String name, String query, String sink, String keys) {
    return "  - { name: %s, %ssink: { %s }, %s }\n"
        .formatted(
            name,
            query.isEmpty()
                ? ""
                : "source: { odbc: { connection: pg, query: \"" + query + "\" } }, ",
            sink.contains("accepted")
                ? sink
                : "accepted: { clickhouse: { connection: ch, table: events } }, " + sink,
            keys);
  }

  @BeforeEach
  void createTables() throws IOException {
    scene.postgres("CREATE TABLE orders AS SELECT 1 AS id, 'a' AS email, date '2024-01-01' AS day");
    scene.sqlite("CREATE TABLE t (id INT)");
    scene.createEvents("id Int64, email Nullable(String), day Nullable(Date)");
  }

  @Test
  void allIsWellAndNothingIsChanged() throws Exception {
    scene.source("maria", "CREATE TABLE t (id int)");
    scene.source("jdbc_pg", "");
    scene.source("generic_pg", "");
    Client floe =
        scene.connect(
            "entities:\n"
                + entity(
                    "nightly",
                    "SELECT * FROM orders",
                    "rejected: { format: csv, path: out/bad }",
                    "")
                + entity(
                    "by_hand",
                    "",
                    "write_mode: merge_scd1",
                    "schema: { primary_key: [id], columns: [{ name: id, type: int }], checks: [{ name: c, expression: email <> '' }] }"));
    floe.connection().setReadOnly(true);

    List<String> rows = floe.rows(DIAGNOSE);

    assertThat(rows)
        .hasSize(8)
        .allMatch(row -> row.matches("(connection|entity) \\w+\\|true\\|.*\\|null"));
    assertThat(String.join("\n", rows))
        .containsSubsequence(
            "PostgreSQL",
            "1 table or view in " + scene.name,
            "SQLite",
            "ClickHouse 2",
            "MariaDB",
            "through JDBC",
            "generic profile",
            "Its query fits ch.events: overwrite, staged, severity abort",
            "its rules fit ch.events: merge_scd1");
    assertThat(scene.folder())
        .isDirectoryNotContaining(
            file -> !file.getFileName().toString().matches("floe.yml|shop.sqlite"));
    assertThat(scene.clickHouseTables()).containsExactly("events");
    assertThat(floe.connection().prepareStatement(DIAGNOSE).getMetaData().getColumnType(2))
        .isEqualTo(Types.BOOLEAN);
    assertThat(floe.error(2002, "CALL floe.diagnose('pg')")).contains("no arguments");
  }

  @Test
  void withoutADriverManagerClickHouseIsStillTried() throws Exception {
    Files.writeString(scene.folder().resolve("libodbc.so.2"), "not a library");

    Map<String, String> found =
        diagnoseUnder(
            Map.of(
                "LD_LIBRARY_PATH",
                scene.folder().toString(),
                "JAVA_TOOL_OPTIONS",
                "-Djna.platform.library.path=" + scene.folder()),
            "");

    assertFails(found.get("connection pg"), 3001, "driver manager", "apt install unixodbc");
    assertThat(found.get("connection ch")).startsWith("true");
  }

  @Test
  void aMissingDriverOrDsnListsThoseThatAreThere() throws Exception {
    Files.writeString(
        scene.folder().resolve("odbcinst.ini"),
        "[Acme ERP]\nDriver=" + scene.folder().resolve("gone.so") + "\n[Other]\nDriver=other.so\n");
    Files.writeString(
        scene.folder().resolve("odbc.ini"), "[erp_live]\nDriver=Acme ERP\n[crm]\nDriver=Nobody\n");

    Map<String, String> found =
        diagnoseUnder(
            Map.of(
                "ODBCSYSINI",
                scene.folder().toString(),
                "ODBCINI",
                scene.folder().resolve("odbc.ini").toString()),
            """
          typo: { odbc: { connection_string: "Driver={Acme EPR}" } }
          gone: { odbc: { connection_string: "Driver={Acme ERP}" } }
          dsn: { odbc: { connection_string: "DSN=erp_life" } }
          hollow: { odbc: { connection_string: "DSN=crm" } }
        """);

    assertFails(
        found.get("connection typo"),
        3002,
        "Acme EPR",
        "Did you mean Acme ERP? Registered drivers: Acme ERP, Other");
    assertFails(found.get("connection gone"), 3002, "gone.so", "its library does not load");
    assertFails(
        found.get("connection dsn"),
        3002,
        "erp_life",
        "Did you mean erp_live? Registered DSNs: erp_live, crm");
    assertFails(found.get("connection hollow"), 3002, "crm", "The DSN exists, but its driver");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "jdbc_pg", "jdbc_maria"})
  void eachFaultOfASourceHasItsOwnRemedy(String source) throws Exception {
    scene.source(source, "");
    boolean isPostgres = source.endsWith("pg");
    String block = scene.block(source, "");
    String port = String.valueOf(isPostgres ? Servers.postgres().port() : Servers.mariaDb().port());
    String tls =
        isPostgres
            ? "sslmode=require"
            : source.equals("maria") ? "SSLVERIFY=1" : "sslMode=verify-full";

    Map<String, String> found =
        diagnose(
            Stream.of(
                    Map.entry(
                        "down",
                        block.replaceFirst(
                            "(?<=[=:])" + port, String.valueOf(Loopback.freePort()))),
                    Map.entry("login", block.replaceFirst("\\$\\{\\w+}", "hush-hush")),
                    Map.entry(
                        "database",
                        block.replaceFirst(
                            isPostgres ? "(?<=[=/])postgres(?=[;?])" : scene.name, "nowhere")),
                    Map.entry(
                        "tls",
                        block.replaceFirst(
                            "(?<=\\$\\{\\w{1,30}})",
                            (source.startsWith("jdbc") ? "&" : ";") + tls)),
                    Map.entry("unset", block.replaceFirst("\\$\\{\\w+}", "\\${NOT_SET}")))
                .map(entry -> "  %s: { %s }\n".formatted(entry.getKey(), entry.getValue()))
                .collect(joining()));

    assertThat(found.get("connection " + source)).startsWith("true");
    assertFails(found.get("connection down"), 3003, "could not be opened", "server is running");
    assertFails(found.get("connection login"), 3004, "etl", "user and the password");
    assertFails(found.get("connection database"), 3003, "nowhere", "database's name");
    assertFails(found.get("connection tls"), 3008, "could not be opened", "TLS parameters");
    assertFails(found.get("connection unset"), 1004, "NOT_SET", "environment");
  }

  @Test
  void whatABlockNamesMustExist() throws Exception {
    Map<String, String> found =
        diagnose(
            """
          file: { odbc: { connection_string: "Driver=SQLite3;Database=nowhere.sqlite" } }
          jar: { jdbc: { url: "jdbc:acme:erp" } }
          schema: { %s }
          column: { %s }
          table: { %s }
        """
                .formatted(
                    scene.block("pg", "").replace(scene.name, "pubilc"),
                    scene.block(
                        "pg",
                        "partitions: { " + scene.name + ".orders: { column: di, count: 2 } }"),
                    scene.block("pg", "partitions: { odrers: { column: id, count: 2 } }")));

    assertFails(found.get("connection file"), 3003, "SQLite3", "names a file");
    assertFails(found.get("connection jar"), 3009, "acme", "jars");
    assertFails(found.get("connection schema"), 2003, "no schema pubilc", "Did you mean public?");
    assertFails(found.get("connection column"), 1003, "di", "Did you mean id?");
    assertThat(found.get("connection table"))
        .startsWith("true")
        .contains("odrers", "Correct the names");
  }

  @Test
  void eachFaultOfClickHouseHasItsOwnRemedy() throws Exception {
    String url = scene.properties.getProperty("CH_URL");
    try (FaultProxy tls = Certificate.tlsProxy(scene, "ip:127.0.0.1")) {
      scene.properties.put("CH_URL", url);
      Map<String, String> found =
          diagnose(
              clickHouse("down", "http://127.0.0.1:" + Loopback.freePort(), scene.name, "")
                  + clickHouse("login", url, scene.name, "credentials: wrong")
                  + clickHouse("database", url, "nowhere", "")
                  + clickHouse(
                      "setting",
                      url,
                      scene.name,
                      "credentials: warehouse, settings: { max_treads: 1 }")
                  + clickHouse("trust", tls.url().toString(), scene.name, "")
                  + clickHouse(
                      "not_tls",
                      url.replace("http:", "https:"),
                      scene.name,
                      "credentials: warehouse, connect_timeout: 1s")
                  + "entities:\n"
                  + entity(
                      "waits",
                      "",
                      "accepted: { clickhouse: { connection: down, table: events } }",
                      ""));

      assertFails(found.get("connection down"), 3003, "could not reach", "server is running");
      assertFails(found.get("connection login"), 3004, "the login of", "user and the password");
      assertFails(found.get("connection database"), 3007, "nowhere", "Create the database");
      assertFails(found.get("connection setting"), 1005, "max_treads", "max_threads");
      assertFails(found.get("connection trust"), 3008, "could not reach", "ca_file");
      assertFails(found.get("connection not_tls"), 3003, "could not reach", "scheme");
      assertThat(found.get("entity waits"))
          .startsWith("false")
          .contains("needs the connection down");
    }
  }

  @Test
  void theNativePortAndMissingGrantsAreNamed() throws Exception {
    try (Closer servers = Closer.create()) {
      ClickHouseEndpoint server = EmbeddedClickHouse.startCluster(servers, false).get(0).endpoint();
      try (Scene own = new Scene(server, Servers.postgres())) {
        own.createEvents("id Int64");
        String nativeUrl =
            "http://127.0.0.1:"
                + server.sql("SELECT port FROM system.clusters WHERE is_local LIMIT 1");
        String config =
            clickHouse("native", nativeUrl, own.name, "")
                + "entities:\n"
                + entity("append", "", "", "")
                + entity("replace", "SELECT 1 AS id", "", "")
                + entity(
                    "truncate",
                    "SELECT 1 AS id",
                    "accepted: { clickhouse: { connection: ch, table: events, publish: direct } }",
                    "");
        Map<String, Map<String, String>> byUser = new HashMap<>();
        for (String user : List.of("inserter", "reader", "frozen")) {
          own.properties.put("CH_USER", user);
          byUser.put(user, bySubject(own.connect(config).rows(DIAGNOSE)));
        }

        assertFails(
            byUser.get("inserter").get("connection native"),
            3003,
            "native protocol",
            "HTTP port, " + server.url().getPort());
        assertThat(byUser.get("inserter").get("entity append"))
            .startsWith("true")
            .contains("direct");
        assertFails(
            byUser.get("inserter").get("entity replace"),
            4009,
            "lacks grants",
            "GRANT SELECT, INSERT, CREATE TABLE");
        assertFails(
            byUser.get("inserter").get("entity truncate"),
            4009,
            "lacks TRUNCATE",
            "GRANT TRUNCATE ON");
        assertFails(
            byUser.get("reader").get("entity append"),
            4009,
            "lacks INSERT",
            "GRANT INSERT ON `" + own.name + "`.`events` TO `reader`");
        assertFails(byUser.get("frozen").get("entity append"), 4009, "readonly", "readonly = 0");
      }
    }
  }

  @Test
  void aSourcesMissingGrantIsNamed() throws Exception {
    scene.postgres(
        "CREATE ROLE %1$s LOGIN PASSWORD '%2$s'; GRANT USAGE ON SCHEMA %1$s TO %1$s"
            .formatted(scene.name, Servers.postgres().password()));

    Client floe =
        scene.connect(
            "entities:\n" + entity("e", "SELECT * FROM orders", "", ""),
            config -> config.replace("Uid=etl", "Uid=" + scene.name));

    assertFails(
        bySubject(floe.rows(DIAGNOSE)).get("entity e"),
        3006,
        "permission denied",
        "Grant the connection's user SELECT");
  }

  @Test
  void aContractMustFitItsSourceAndItsTarget() throws Exception {
    String all = "SELECT * FROM orders";
    String email = "schema: { columns: [{ name: email, type: string, nullable: %s }]%s }";
    Files.writeString(scene.folder().resolve("file"), "");

    Map<String, String> found =
        diagnose(
            "entities:\n"
                + entity("source", "SELECT * FROM odrers", "", "")
                + entity(
                    "target",
                    all,
                    "accepted: { clickhouse: { connection: ch, table: evnets } }",
                    "")
                + entity("column", "", "", "schema: { columns: [{ name: emial, type: string }] }")
                + entity(
                    "check", "", "", "schema: { checks: [{ name: c, expression: amount > 0 }] }")
                + entity("required", "SELECT id FROM orders", "", email.formatted(false, ""))
                + entity("optional", "SELECT id FROM orders", "", email.formatted(true, ""))
                + entity(
                    "forbidden",
                    "SELECT id FROM orders",
                    "",
                    email.formatted(true, ", mismatch: { missing_columns: reject_file }"))
                + entity("number", "SELECT id, id AS day FROM orders", "", "")
                + entity("declared", all, "", "schema: { columns: [{ name: day, type: int64 }] }")
                + entity(
                    "lenient", "SELECT id, id AS day FROM orders", "", "policy: { severity: warn }")
                + entity(
                    "mask",
                    all,
                    "",
                    "schema: { columns: [{ name: id, type: string }] }, pii: { columns: [{ name: id, strategy: hash }] }")
                + entity(
                    "rejects",
                    all,
                    "rejected: { format: clickhouse, clickhouse: { connection: ch, table: nowhere } }",
                    "")
                + entity("files", all, "rejected: { format: csv, path: file/bad }", ""));

    assertFails(found.get("entity source"), 3006, "odrers", "its query");
    assertFails(found.get("entity target"), 2003, "evnets", "Did you mean events?");
    assertFails(found.get("entity column"), 2004, "emial", "Did you mean email?");
    assertFails(found.get("entity check"), 2002, "amount", "Correct the statement");
    assertFails(
        found.get("entity required"), 2004, "no row can be accepted", "Select it under that name");
    assertThat(found.get("entity optional"))
        .startsWith("true")
        .contains("loaded as NULL", "Select it under that name");
    assertFails(found.get("entity forbidden"), 4001, "lacks email", "schema.mismatch");
    assertFails(
        found.get("entity number"),
        2004,
        "day as 32-bit INTEGER, which never casts to DATE",
        "Convert it");
    assertFails(
        found.get("entity declared"),
        2004,
        "day as DATE, which never casts to INTEGER",
        "Convert it");
    assertThat(found.get("entity lenient")).startsWith("true").contains("never casts");
    assertFails(found.get("entity mask"), 2004, "PII strategy", "String");
    assertFails(found.get("entity rejects"), 2003, "sink.rejected", "events");
    assertFails(found.get("entity files"), 4004, "file/bad", "sink.rejected.path");
  }

  @Test
  void aReportFolderThatCannotBeWrittenHasARow() throws Exception {
    Files.writeString(scene.folder().resolve("report"), "a file");

    assertFails(
        diagnose("").get("report.path"),
        4004,
        scene.folder().resolve("report").toString(),
        "report.path is a folder");
  }
}
