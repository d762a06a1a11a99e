package io.floe.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.ScriptedDriver;
import io.floe.testing.Servers;
import io.floe.testing.TcpProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Under {@code floe.retries}, a load starts again after a passing failure of its source. */
class RetriesTest extends SceneTest {
  private static final String COPY =
      "INSERT INTO ch.events SELECT * FROM %s.orders SETTINGS floe.batch_rows = 5000, floe.run_id = 'r', floe.retries = %s";

  private TcpProxy proxy;

  /** Row 1 is bad until it is mended, and row 2 for good. */
  private Client connect(String source, String entities) throws Exception {
    scene.source(
        source,
        "CREATE TABLE orders AS SELECT g AS id, CASE WHEN g > 2 THEN 'row ' || g || ' ' || repeat('x', 200) END AS email FROM generate_series(1, 30000) g");
    scene.createEvents("id Int64, email String");
    proxy = new TcpProxy(Servers.postgres().port());
    String port = "(?<=[=:])" + Servers.postgres().port() + "\\b";
    return scene.connect(entities, yaml -> yaml.replaceAll(port, String.valueOf(proxy.port())));
  }

  @AfterEach
  void closeProxy() throws IOException {
    if (proxy != null) {
      proxy.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_pg", "isolated_pg"})
  void onlyTheLastTrysRowsCount(String source) throws Exception {
    Client floe = connect(source, Scene.EVENTS.formatted("reject"));
    proxy.before(
        "row 25000 ",
        () -> {
          try {
            scene.postgres("UPDATE orders SET email = 'mended' WHERE id = 1");
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          proxy.cut();
        });
    Client.Update load = floe.update(COPY.formatted(source, 2));
    assertThat(load.count()).isEqualTo(29_999);
    assertThat(load.warnings())
        .anyMatch(warning -> warning.startsWith("FLOE-9020") && warning.contains("try 1 of 3"));
    assertThat(scene.events("count(), uniqExact(id)")).containsExactly("29999|29999");
    assertThat(floe.row("SELECT status, rows_total, rejected_total FROM floe.runs"))
        .isEqualTo("rejected|30000|1");
    assertThat(floe.row("SELECT JSON_VALUE(row_data, '$.id') FROM floe.rejected")).isEqualTo("2");
    assertThat(scene.clickHouseTables()).containsExactly("events");
  }

  @Test
  void anEntityStartsAgainWhenItsSourceFailsWhileItIsBound() throws Exception {
    Client floe =
        connect(
            "pg",
            Scene.entity(
                "write_mode: overwrite",
                "policy: { severity: reject }, source: { odbc: { connection: pg, query: SELECT * FROM orders } }"));
    proxy.before("FROM orders", proxy::cut);
    floe.rows("CALL floe.run() SETTINGS floe.retries = 1");
    assertThat(floe.row("SELECT status, accepted_total FROM floe.runs"))
        .isEqualTo("rejected|29998");
  }

  @Test
  void aDirectLoadSendsNoRowTwice() throws Exception {
    Client floe = connect("jdbc_pg", Scene.EVENTS.formatted("reject"));
    proxy.before("row 25000 ", proxy::cut);
    assertThat(floe.update(COPY.formatted("jdbc_pg", 1) + ", floe.publish = 'direct'").warnings())
        .anyMatch(warning -> warning.startsWith("FLOE-9020"));
    assertThat(scene.events("count(), uniqExact(id)")).containsExactly("29998|29998");
  }

  @ParameterizedTest
  @CsvSource({"40001, 2", "HYT00, 2", "42000, 1", "22012, 1"})
  void onlyAPassingErrorIsTriedAgainAndNoMoreThanAllowed(String state, int tries) throws Exception {
    ScriptedDriver driver =
        new ScriptedDriver(scene, "Progress")
            .ordersIn(ScriptedDriver.NULL)
            .on("*1 = 0*")
            .answers("a")
            .on("SELECT *")
            .answers("a")
            .line("error", state, "it failed");
    scene.createEvents("c String");
    Client floe = scene.connect(driver.connection(""));
    assertThat(floe.error(3006, COPY.formatted("erp", 1))).contains(state, "untouched");
    assertThat(driver.noted("execute")).filteredOn(sql -> !sql.contains("1 = 0")).hasSize(tries);
    assertThat(floe.row("SELECT status FROM floe.runs")).isEqualTo("failed");
  }

  @Test
  void aTimeoutEndsThePauseAndTheRun() throws Exception {
    ScriptedDriver driver =
        new ScriptedDriver(scene, "Progress")
            .ordersIn(ScriptedDriver.NULL)
            .on("*1 = 0*")
            .answers("a")
            .on("SELECT *")
            .line("error", "40001", "deadlock");
    scene.createEvents("c String");
    Client floe = scene.connect(driver.connection(""));
    try (Statement statement = floe.connection().createStatement()) {
      statement.setQueryTimeout(2);
      Client.refusal(5002, () -> statement.execute(COPY.formatted("erp", 100)));
    }
    assertThat(floe.row("SELECT status, target_state FROM floe.runs"))
        .isEqualTo("failed|untouched");
  }
}
