package io.floe.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.Loopback;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault gives one clear error, leaves the target as it was, and shows no secret. */
class FaultTest extends SceneTest {
  private static final String LOAD = "INSERT INTO ch.events SELECT * FROM pg.orders";
  private static final String ENDLESS =
      "CREATE VIEW orders AS SELECT generate_series(1, 9000000000) AS id";

  private Client connectToOrdersThatPauseAtTheLast() throws Exception {
    scene.postgres(
        "CREATE VIEW orders AS SELECT g AS id FROM generate_series(1, 40) g WHERE g < 40 OR"
            + " pg_sleep(3) IS NOT NULL");
    scene.createEvents("id Int64");
    scene.properties.put("floe.batch_rows", "8");
    return scene.connect();
  }

  private void assertUntouched(Client floe) throws Exception {
    assertThat(floe.row("SELECT status, target_state, accepted_total FROM floe.last_run"))
        .isEqualTo("failed|untouched|0");
    assertThat(scene.events("*")).isEmpty();
    assertThat(scene.clickHouseTables()).containsExactly("events");
  }

  private boolean isStaging() throws IOException {
    return !scene
        .clickHouse(
            "SELECT name FROM system.tables WHERE database = '$db' AND name != 'events' AND"
                + " total_rows > 0")
        .isEmpty();
  }

  private void assertNoSecret(SQLException error) {
    assertThat(Throwables.getStackTraceAsString(error))
        .doesNotContain(
            scene.properties.getProperty("DB_PASSWORD"),
            scene.properties.getProperty("CH_PASSWORD"));
  }

  @Test
  void aSourceThatFailsLate() throws Exception {
    scene.postgres(
        "CREATE VIEW orders AS SELECT 1000000 / (200000 - g) AS id FROM generate_series(1, 300000)"
            + " g");
    scene.sqlite(
        "CREATE VIEW orders AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
            + " SELECT abs(-9223372036854675808 - i) AS id FROM n");
    scene.createEvents("id Int64");
    Client floe = scene.connect();

    assertThat(floe.error(3006, LOAD)).contains("connection pg", "division by zero", "untouched");
    assertUntouched(floe);
    assertThat(floe.error(3006, "INSERT INTO ch.events SELECT * FROM lite.orders"))
        .contains("connection lite", "integer overflow");
    assertUntouched(floe);
    assertThat(floe.row("SELECT id FROM pg.orders LIMIT 1")).isEqualTo("5");
  }

  @Test
  void aClickHouseReadThatFailsAfterItsFirstRows() throws Exception {
    scene.createEvents("id Int64");
    scene.clickHouse(
        "CREATE VIEW $db.broken AS SELECT toInt64(number + throwIf(number = 900000, 'boom')) AS id"
            + " FROM numbers(1000000)");
    Client floe = scene.connect();

    assertThat(floe.error(3007, "INSERT INTO ch.events SELECT * FROM ch.broken"))
        .contains("boom", "untouched");
    assertThat(scene.events("*")).isEmpty();
    floe.update("SET floe.batch_rows = 50");
    try (Statement statement = floe.connection().createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM ch.broken")) {
      Client.refusal(
          3007,
          () -> {
            for (long id = 0; rows.next(); id++) {
              assertThat(rows.getLong(1)).as("no part of the error is read as a row").isEqualTo(id);
            }
          });
    }
  }

  @Test
  void aSourceThatIsLostMidLoad() throws Exception {
    scene.postgres(ENDLESS);
    scene.createEvents("id Int64");
    Client floe = scene.connect();
    CompletableFuture<String> error = CompletableFuture.supplyAsync(() -> floe.error(3005, LOAD));
    await(this::isStaging);

    scene.postgres(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'client"
            + " backend' AND pid <> pg_backend_pid()");

    assertThat(error.get()).contains("connection pg", "untouched");
    assertUntouched(floe);
  }

  @Test
  void anIdleConnectionThatWasEndedIsReplaced() throws Exception {
    scene.postgres("CREATE TABLE orders AS SELECT 1 AS id");
    Client floe = scene.connect();
    floe.rows("SELECT * FROM pg.orders");
    assertThat(
            scene.postgres(
                "SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'"))
        .isEqualTo("0");

    assertThat(
            scene.postgres(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE backend_type = 'client"
                    + " backend' AND pid <> pg_backend_pid()"))
        .contains("t");

    assertThat(floe.rows("SELECT * FROM pg.orders")).containsExactly("1");
  }

  @Test
  void aBatchThatClickHouseRefusesStopsTheSourceAndShowsNoValue() throws Exception {
    scene.postgres(ENDLESS);
    scene.createEvents("id Int64");
    scene.clickHouse(
        "ALTER TABLE $db.events MODIFY TTL toDateTime(4000000000 + toInt8(if(id % 123457 = 0, 'id = ', '') || toString(id)))");
    Client floe = scene.connect();

    assertThat(floe.error(3007, LOAD))
        .contains("Cannot parse", "untouched")
        .doesNotContain("id = 123457");
    assertUntouched(floe);
  }

  @Test
  void aStagingTableThatLostRowsIsNotPublished() throws Exception {
    Client floe = connectToOrdersThatPauseAtTheLast();
    CompletableFuture<String> error = CompletableFuture.supplyAsync(() -> floe.error(4002, LOAD));
    await(this::isStaging);

    scene.clickHouse("TRUNCATE TABLE $db." + scene.clickHouseTables().get(0));

    assertThat(error.get()).contains("40 rows were sent");
    assertUntouched(floe);
  }

  @Test
  void aTargetThatWasAlteredMidLoad() throws Exception {
    Client floe = connectToOrdersThatPauseAtTheLast();
    CompletableFuture<String> error = CompletableFuture.supplyAsync(() -> floe.error(3007, LOAD));
    await(this::isStaging);

    scene.clickHouse("ALTER TABLE $db.events ADD COLUMN note String");

    assertThat(error.get()).contains("untouched");
    assertUntouched(floe);
  }

  @Test
  void aCancelledLoad() throws Exception {
    scene.postgres(ENDLESS);
    scene.createEvents("id Int64");
    Client floe = scene.connect();
    try (Statement statement = floe.connection().createStatement()) {
      CompletableFuture<SQLException> error =
          CompletableFuture.supplyAsync(() -> Client.refusal(5001, () -> statement.execute(LOAD)));
      await(this::isStaging);
      assertThat(scene.connect().row("SELECT status FROM floe.runs")).isEqualTo("running");

      statement.cancel();

      assertThat(error.get().getMessage()).contains("cancelled", "untouched");
      assertUntouched(floe);
      assertThat(Client.rows(statement.executeQuery("SELECT 1"))).containsExactly("1");
    }
  }

  @Test
  void closingTheConnectionStopsItsLoad() throws Exception {
    scene.postgres(ENDLESS);
    scene.createEvents("id Int64");
    Client floe = scene.connect();
    CompletableFuture<SQLException> error =
        CompletableFuture.supplyAsync(() -> floe.refuses(5001, LOAD));
    await(this::isStaging);

    floe.connection().close();

    assertThat(error.get().getMessage()).contains("untouched");
    assertThat(scene.clickHouseTables()).containsExactly("events");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg.at_once", "pg.later", "lite.at_once", "ch.at_once"})
  void aTimeoutReachesAQueryThatIsStuck(String table) throws Exception {
    scene.postgres(
        """
        CREATE VIEW at_once AS SELECT 1 AS id FROM pg_sleep(1000);
        CREATE VIEW later AS SELECT g AS id FROM generate_series(1, 1000) g WHERE g < 500 OR pg_sleep(1000) IS NULL
        """);
    scene.sqlite(
        "CREATE VIEW at_once AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
            + " SELECT max(i) AS id FROM n");
    scene.clickHouse("CREATE VIEW $db.at_once AS SELECT max(number) AS id FROM system.numbers");
    try (Statement statement = scene.connect().connection().createStatement()) {
      statement.setQueryTimeout(1);

      assertThat(
              (Throwable)
                  Client.refusal(5002, () -> statement.executeQuery("SELECT * FROM " + table)))
          .isInstanceOf(SQLTimeoutException.class);
    }
    await(
        () ->
            scene
                .postgres("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
                .equals("0"));
    await(
        () ->
            scene
                .clickHouse("SELECT count() FROM system.processes WHERE current_database = '$db'")
                .equals("0"));
  }

  @Test
  @Tag("long")
  void theMemoryLimitHoldsForKeysAndForLocalOperators() throws Exception {
    scene.postgres(
        "CREATE VIEW orders AS SELECT generate_series(1, 9000000000) * 1000003 AS id, 'a' AS email");
    scene.createEvents("id Int64, email String");
    Client floe = scene.connect(Scene.EVENTS.formatted("reject"));
    floe.update("SET floe.memory_limit = '16MiB'");

    assertThat(floe.error(5003, LOAD)).contains("floe.memory_limit", "16 MiB");
    assertUntouched(floe);
    floe.update("SET floe.pushdown = false");
    floe.refuses(5003, "SELECT * FROM pg.orders ORDER BY id");
    floe.refuses(5003, "SELECT id, count(*) FROM pg.orders GROUP BY id");
    assertThat(
            floe.row(
                "SELECT email, count(*) FROM (SELECT * FROM pg.orders LIMIT 500000) GROUP BY"
                    + " email"))
        .isEqualTo("a|500000");
    floe.update("RESET floe.memory_limit");
    assertThat(floe.error(5003, "SELECT * FROM pg.orders ORDER BY id")).contains("heap");
  }

  @Test
  void aReportFolderThatCannotBeWrittenStopsTheLoadBeforeItStarts() throws Exception {
    scene.postgres("CREATE TABLE orders AS SELECT 1 AS id");
    scene.createEvents("id Int64");
    Files.writeString(scene.folder().resolve("report"), "a file");
    Client floe = scene.connect();

    assertThat(floe.error(4004, LOAD)).contains("report.path");
    assertUntouched(floe);
  }

  @Test
  void aSourceThatCannotBeOpenedBreaksOnlyItsOwnStatements() throws Exception {
    scene.createEvents("id Int64");
    String port = "Port=" + Servers.postgres().port();
    record Fault(int code, String from, String to, String told) {}

    for (Fault fault :
        List.of(
            new Fault(3004, "Pwd=", "Pwd=wrong", "password authentication failed"),
            new Fault(3002, "PostgreSQL Unicode", "No Such Driver", "Registered drivers: "),
            new Fault(3002, "Driver={PostgreSQL Unicode}", "DSN=nowhere", "DSN 'nowhere'"),
            new Fault(
                3003, port, "Port=" + Loopback.freePort(), "Check that the server is running"),
            new Fault(
                3003,
                "Database=postgres",
                "Database=${DB_PASSWORD}",
                "database \"***\" does not exist"),
            new Fault(1004, "DB_PASSWORD", "NO_SUCH_VARIABLE", "${NO_SUCH_VARIABLE}"))) {
      Client floe = scene.connect("", config -> config.replace(fault.from, fault.to));

      SQLException error = floe.refuses(fault.code, LOAD);

      assertThat(error.getMessage()).contains("connection pg", fault.told);
      assertNoSecret(error);
      assertThat(floe.row("SELECT count(*) FROM ch.events")).isEqualTo("0");
    }
  }

  @Test
  void aMistypedSqliteFileIsNotCreated() throws Exception {
    assertThat(scene.connect().error(3003, "SELECT * FROM lite.orders"))
        .contains("connection lite");
    assertThat(scene.folder().resolve("shop.sqlite")).doesNotExist();
  }

  @Test
  void aClickHouseThatCannotBeUsed() throws Exception {
    assertThat(scene.connect().error(2003, LOAD)).contains("events", "connection ch");
    assertThat(
            scene
                .connect("", config -> config.replace("database: ", "database: no_"))
                .error(3007, LOAD))
        .contains("no_floe_test", "Create the database");
    scene.properties.put("CH_PASSWORD", "not-the-password");
    SQLException login = scene.connect().refuses(3004, LOAD);
    assertThat(login.getMessage()).contains("connection ch", "password");
    assertNoSecret(login);
    scene.properties.put("CH_URL", "http://127.0.0.1:" + Loopback.freePort());
    assertThat(scene.connect().error(3003, LOAD)).contains("connection ch", "running");
  }

  @Test
  @Tag("long")
  void aServerThatAcceptsAndNeverAnswers() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      String port = "Port=" + Servers.postgres().port();
      scene.properties.put("CH_URL", "http://127.0.0.1:" + silent.getLocalPort());
      Client floe =
          scene.connect(
              "",
              config ->
                  config
                      .replace(port, "Port=" + silent.getLocalPort())
                      .replace(
                          "credentials: warehouse }", "credentials: warehouse, timeout: 1s }"));

      CompletableFuture<String> source =
          CompletableFuture.supplyAsync(() -> floe.error(3003, "SELECT * FROM pg.orders"));

      assertThat(floe.error(3003, "SELECT * FROM ch.events")).contains("timed out");
      assertThat(source.get()).contains("timeout");
    }
  }

  @Test
  @Tag("long")
  void aServerThatDiesMidLoadAndStaysDown() throws Exception {
    try (Closer closer = Closer.create()) {
      EmbeddedClickHouse server = closer.register(EmbeddedClickHouse.start());
      try (Scene own = new Scene(server.endpoint(), Servers.postgres())) {
        own.postgres(ENDLESS);
        own.createEvents("id Int64");
        Client floe = own.connect();
        CompletableFuture<String> error =
            CompletableFuture.supplyAsync(() -> floe.error(3003, LOAD));
        await(() -> own.clickHouseTables().size() == 2);
        server.close();
        assertThat(error.get()).contains("connection ch", "untouched");
      }
    }
  }
}
