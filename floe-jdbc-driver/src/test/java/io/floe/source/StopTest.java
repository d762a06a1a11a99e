package io.floe.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Sources;
import java.io.IOException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cancel, a timeout and a limit each end the query in the database too. */
class StopTest extends SceneTest {
  /** A view that computes for hours before its one row. */
  private void createSlow(String source) throws IOException {
    if (source.equals("ch")) {
      scene.clickHouse(
          "CREATE VIEW $db.slow AS SELECT toInt64(max(sleepEachRow(0.1))) AS id FROM system.numbers SETTINGS max_block_size = 1");
    } else if (source.endsWith("mysql")) {
      scene.source(
          source,
          "CREATE TABLE n AS SELECT g FROM %s; CREATE VIEW slow AS SELECT max((a.g + b.g + c.g + d.g) %% 7) AS id FROM n a, n b, n c, n d"
              .formatted(SourceTest.series(source, 1000)));
    } else {
      scene.source(
          source,
          "CREATE VIEW slow AS SELECT CAST(max(g % 7) AS INTEGER) AS id FROM "
              + SourceTest.series(source, 900_000_000_000L));
    }
  }

  /** SQLite runs in this process, in the thread that called it. */
  private boolean isRunning(String source) throws IOException {
    if (source.equals("lite")) {
      return Thread.getAllStackTraces().values().stream()
          .anyMatch(
              stack ->
                  stack.length > 0 && stack[0].getMethodName().matches("SQLExecDirect|SQLFetch"));
    }
    String count =
        source.equals("ch")
            ? scene.clickHouse(
                "SELECT count() FROM system.processes WHERE query LIKE '%$db%slow%' AND query NOT LIKE '%system.%'")
            : scene.source(
                source,
                source.endsWith("pg")
                    ? "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%"
                        + scene.name
                        + "%slow%' AND pid <> pg_backend_pid() AND now() - query_start > '50 ms'"
                    : "SELECT count(*) FROM information_schema.processlist WHERE info LIKE '%slow%' AND id <> connection_id() AND "
                        + (source.endsWith("mysql")
                            ? "state = 'executing' AND info NOT LIKE '%information_schema%'"
                            : "time_ms > 50"));
    return !count.strip().equals("0");
  }

  @ParameterizedTest
  @Sources({
    "pg",
    "maria",
    "mysql",
    "lite",
    "ch",
    "generic_pg",
    "generic_maria",
    "isolated_pg",
    "isolated_mysql",
    "jdbc_pg",
    "jdbc_maria",
    "jdbc_mysql",
    "jdbc_generic_pg"
  })
  void aCancelAndATimeoutReachTheDatabase(String source) throws Exception {
    createSlow(source);
    scene.createEvents("id Nullable(Int64)");
    Client floe = scene.connect();

    for (String sql :
        List.of("SELECT * FROM %s.slow", "INSERT INTO ch.events SELECT * FROM %s.slow")) {
      try (Statement statement = floe.connection().createStatement()) {
        FutureTask<Boolean> cancelling =
            new FutureTask<>(
                () -> {
                  await(() -> isRunning(source));
                  statement.cancel();
                  return true;
                });
        new Thread(cancelling).start();
        Client.refusal(5001, () -> statement.execute(sql.formatted(source)));
        cancelling.get();
        await(() -> !isRunning(source));
      }
    }
    try (Statement statement = floe.connection().createStatement()) {
      statement.setQueryTimeout(1);
      Client.refusal(
          5002,
          () -> statement.execute("SELECT id, rank() OVER (ORDER BY id) FROM " + source + ".slow"));
      await(() -> !isRunning(source));
    }
    assertThat(floe.row("SELECT count(*) FROM ch.events")).isEqualTo("0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite", "generic_pg", "jdbc_pg", "jdbc_generic_pg"})
  void mostRowsBecomeALimit(String source) throws Exception {
    scene.source(
        source, "CREATE VIEW many AS SELECT g FROM " + SourceTest.series(source, 20_000_000));
    try (Statement statement = scene.connect().connection().createStatement()) {
      assertThat(
              Client.rows(
                  statement.executeQuery("SELECT * FROM " + source + ".many LIMIT 2 OFFSET 3")))
          .containsExactly("4", "5");
      statement.setMaxRows(200);
      assertThat(Client.rows(statement.executeQuery("SELECT g + 1 FROM " + source + ".many")))
          .hasSize(200);
      assertThat(Client.messages(statement.getWarnings())).isEmpty();
      assertThat(
              Client.rows(
                  statement.executeQuery("SELECT g FROM " + source + ".many UNION ALL SELECT 0")))
          .hasSize(200);
      assertThat(Client.messages(statement.getWarnings())).isEmpty();
      assertThat(
              Client.rows(
                  statement.executeQuery(
                      "EXPLAIN SELECT g FROM "
                          + source
                          + ".many LEFT JOIN floe.settings ON name = CAST(g AS VARCHAR) LIMIT 7")))
          .anyMatch(step -> step.matches(" *Scan.*(LIMIT|NEXT) 7.*"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM (SELECT * FROM ch.endless ORDER BY upper(v) LIMIT 100000000)",
        "SELECT upper(v), count(*) FROM ch.endless GROUP BY upper(v)",
        "SELECT count(DISTINCT upper(v)) FROM ch.endless",
        "SELECT listagg(v) FROM ch.endless",
        "SELECT * FROM (VALUES ('a')) t (v) JOIN ch.endless e ON t.v < e.v",
        "SELECT v FROM ch.endless EXCEPT SELECT 'a'",
        "SELECT rank() OVER (ORDER BY v) FROM ch.endless",
        "WITH RECURSIVE r (v) AS (SELECT v FROM ch.endless UNION SELECT v FROM r) SELECT count(*) FROM r"
      })
  void aLocalOperatorStopsAtTheMemoryLimit(String sql) throws Exception {
    scene.clickHouse(
        "CREATE VIEW $db.endless AS SELECT repeat(toString(number), 20) AS v FROM system.numbers");

    assertThat(scene.connect().error(5003, sql + " SETTINGS floe.memory_limit = '32MiB'"))
        .contains("floe.memory_limit");
  }
}
