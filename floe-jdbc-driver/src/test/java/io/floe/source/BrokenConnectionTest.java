package io.floe.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import io.floe.testing.TcpProxy;
import io.floe.testing.TestSize;
import java.io.IOException;
import java.net.URI;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A connection that is cut or has frozen ends its statement with an error, and nothing worse. */
class BrokenConnectionTest extends SceneTest {
  private static final String COPY = "INSERT INTO ch.events SELECT * FROM %s.orders";

  private void createOrders(String source, int rows) throws IOException {
    scene.source(
        source,
        "CREATE TABLE orders AS SELECT g AS id, 'row ' || g || ' ' || md5(g::text) AS v FROM generate_series(1, "
            + rows
            + ") g");
    scene.createEvents("id Int64, v String");
  }

  private static int postgresPort() throws IOException {
    return URI.create(Servers.postgres().jdbcUrl("postgres").substring("jdbc:".length())).getPort();
  }

  private Client through(TcpProxy proxy) throws Exception {
    String port = String.valueOf(postgresPort());
    return scene.connect(
        "", yaml -> yaml.replaceAll("(?<=[=:])" + port + "\\b", String.valueOf(proxy.port())));
  }

  private TcpProxy beforeClickHouse() throws IOException {
    URI url = URI.create(scene.properties.getProperty("CH_URL"));
    TcpProxy proxy = new TcpProxy(url.getPort());
    scene.properties.put("CH_URL", "http://" + url.getHost() + ":" + proxy.port());
    return proxy;
  }

  /** The test's own limit ends it if the timeout does not. */
  private static String timesOut(Client floe, String sql) throws SQLException {
    try (Statement statement = floe.connection().createStatement()) {
      statement.setQueryTimeout(1);
      return Client.refusal(5002, () -> statement.execute(sql)).getMessage();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_pg"})
  void aCutAtAnyRowFailsTheLoad(String source) throws Exception {
    createOrders(source, 30_000);
    try (TcpProxy proxy = new TcpProxy(postgresPort())) {
      Client floe = through(proxy);
      for (int row : List.of(1, 17, 100, 1000, 5000, 20_000, 30_000)) {
        proxy.before("row " + row + " ", proxy::cut);
        assertThat(floe.error(3005, COPY.formatted(source))).contains("untouched");
      }
      assertThat(floe.update(COPY.formatted(source)).count()).isEqualTo(30_000);
    }
  }

  static List<Arguments> moments() {
    List<Arguments> all =
        List.of(
            Arguments.of("pg", "row 4000 "),
            Arguments.of("jdbc_pg", "etl"),
            Arguments.of("pg", "etl"),
            Arguments.of("pg", "TimeZone ="),
            Arguments.of("pg", "BEGIN"),
            Arguments.of("pg", "ROLLBACK"),
            Arguments.of("generic_pg", "WHERE 1 = 0"),
            Arguments.of("jdbc_pg", "BEGIN"),
            Arguments.of("jdbc_pg", "ROLLBACK"),
            Arguments.of("jdbc_pg", "row 4000 "),
            Arguments.of("jdbc_generic_pg", "WHERE 1 = 0"));
    return TestSize.of(all.subList(0, 2), all);
  }

  @ParameterizedTest
  @MethodSource("moments")
  void aTimeoutEndsALoadWhoseSourceHasFrozen(String source, String moment) throws Exception {
    createOrders(source, 5000);
    try (TcpProxy proxy = new TcpProxy(postgresPort())) {
      Client floe = through(proxy);
      proxy.before(moment, proxy::freeze);
      timesOut(floe, COPY.formatted(source));
      assertThat(scene.events("count()")).containsExactly("0");
      proxy.cut();
      assertThat(floe.update(COPY.formatted(source)).count()).isEqualTo(5000);
    }
  }

  static List<String> requests() {
    List<String> all =
        List.of(
            "SELECT 1",
            "CREATE TABLE",
            "system.tables",
            "system.columns",
            "row 4000 ",
            "SETTINGS final");
    return TestSize.of(all.subList(0, 2), all);
  }

  @ParameterizedTest
  @MethodSource("requests")
  void aTimeoutEndsALoadWhoseClickHouseHasFrozen(String request) throws Exception {
    createOrders("pg", 5000);
    try (TcpProxy proxy = beforeClickHouse()) {
      Client floe = scene.connect();
      floe.rows("SELECT count(*) FROM pg.orders");
      proxy.before(request, proxy::freeze);
      timesOut(floe, COPY.formatted("pg"));
      proxy.cut();
      assertThat(floe.update(COPY.formatted("pg")).count()).isEqualTo(5000);
      assertThat(scene.events("count()")).containsExactly("5000");
    }
  }

  @Test
  void anInterruptDuringPublicationLeavesATrueRecord() throws Exception {
    scene.createEvents("id Int64");
    try (TcpProxy proxy = beforeClickHouse()) {
      Client floe = scene.connect();
      proxy.before("ATTACH PARTITION", Thread.currentThread()::interrupt);
      String load = "INSERT INTO ch.events VALUES (1) SETTINGS floe.load_key = 'k'";
      assertThat(floe.update(load)).isEqualTo(new Client.Update(1, List.of()));
      assertThat(Thread.interrupted()).isTrue();
      assertThat(floe.row("SELECT status, target_state FROM floe.runs"))
          .isEqualTo("success|published");
      assertThat(floe.update(load).count()).isZero();
      assertThat(scene.clickHouseTables()).containsExactly("events");
    }
  }

  @Test
  void aClosedConnectionOpensNothing() throws Exception {
    scene.createEvents("id Int64");
    try (TcpProxy proxy = beforeClickHouse()) {
      Client floe =
          scene.connect(
              "",
              yaml ->
                  yaml.replace(
                      "credentials: warehouse }",
                      "credentials: warehouse, settings: { max_threads: 2 } }"));
      FutureTask<Integer> closing =
          new FutureTask<>(
              () -> {
                floe.connection().close();
                return proxy.accepted();
              });
      proxy.before("max_threads", closing);
      Client.refusal(
          5001, () -> floe.connection().prepareStatement("SELECT * FROM ch.events").getMetaData());
      assertThat(proxy.accepted()).isEqualTo(closing.get());
    }
  }
}
