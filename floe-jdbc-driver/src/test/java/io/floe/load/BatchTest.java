package io.floe.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** VALUES and JDBC batches. */
class BatchTest extends SceneTest {
  private static long[] execute(Client floe, String sql, Object[]... sets) throws SQLException {
    try (PreparedStatement insert = floe.connection().prepareStatement(sql)) {
      for (Object[] set : sets) {
        for (int i = 0; i < set.length; i++) {
          insert.setObject(i + 1, set[i]);
        }
        insert.addBatch();
      }
      return insert.executeLargeBatch();
    }
  }

  private static Object[] set(Object... values) {
    return values;
  }

  @Test
  void aValueIsNotChangedByTheOthersInItsColumn() throws Exception {
    scene.createEvents("id Int64, n Decimal(38, 18), s String");
    Client floe = scene.connect();

    floe.update(
        """
        INSERT INTO ch.events VALUES (9007199254740993, 1e0, 1), (-2, 0.123456789012345678, '007'), ('3', 1 + 1, DATE '2024-02-09'),
          (4.0, -5, upper('é') || '!'), (5.5, 0, 'cut'), ('six', 0, TRUE) SETTINGS floe.severity = reject\
        """);

    assertThat(scene.events("*"))
        .containsExactly(
            "-2|0.123456789012345678|007", "3|2|2024-02-09", "4|-5|É!", "9007199254740993|1|1");
    assertThat(floe.rows("SELECT JSON_VALUE(row_data, '$.id') FROM floe.rejected"))
        .containsExactly("5.5", "six");
    assertThat(floe.error(2004, "INSERT INTO ch.events VALUES (1, 2, 3), (1, 2)"))
        .contains("Row 2");
    assertThat(floe.error(2005, "INSERT INTO ch.events VALUES (1, 2, DEFAULT)"))
        .contains("DEFAULT");
  }

  @Test
  void aLongListOfValuesLoads() throws Exception {
    scene.createEvents("id Int64, s String");
    String rows =
        IntStream.range(0, 30_000)
            .mapToObj(id -> "(" + id + (id % 100 == 0 ? ", upper('a'))" : ", 'A')"))
            .collect(joining(","));

    scene.connect().update("INSERT INTO ch.events VALUES " + rows);

    assertThat(scene.events("uniqExact(id), countIf(s = 'A')")).containsExactly("30000|30000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"VALUES (?, ?)", "VALUES (? + 0, lower(?))", "SELECT ?, ?"})
  void aPreparedBatchIsOneLoadWithACountForEachSet(String source) throws Exception {
    scene.createEvents("id Int64, email String");
    Client floe = scene.connect(Scene.EVENTS.formatted("reject"));
    floe.update("SET floe.batch_rows = 2");
    String insert = "INSERT INTO ch.events " + source + " SETTINGS floe.severity = ?";

    assertThat(
            execute(
                floe,
                insert,
                set(1, "o'b\\", "reject"),
                set(2L, null, "reject"),
                set(BigDecimal.ONE, "b", "reject"),
                set(5_000_000_000L, "c", "reject")))
        .containsExactly(1, 0, 0, 1);
    assertThat(
            (Throwable)
                Client.refusal(
                    4001, () -> execute(floe, insert, set(6, "d", "abort"), set(7, null, "abort"))))
        .isInstanceOf(BatchUpdateException.class);
    Client.refusal(1005, () -> execute(floe, insert, set(8, "e", "warn"), set(9, "f", "abort")));

    assertThat(execute(floe, insert)).isEmpty();
    assertThat(scene.events("*")).containsExactly("1|o'b\\", "5000000000|c");
    assertThat(floe.row("SELECT count(*) FROM floe.runs")).isEqualTo("2");
  }

  @Test
  void eachSetOfAQueryCountsItsOwnRows() throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT g AS id, nullif(g % 3, 0)::text AS email FROM"
            + " generate_series(1, 9) g");
    scene.createEvents("id Int64, email String");

    assertThat(
            execute(
                scene.connect(Scene.EVENTS.formatted("reject")),
                "INSERT INTO ch.events SELECT * FROM pg.orders WHERE id BETWEEN ? AND ?",
                set(1, 4),
                set(20, 30),
                set(4, 9)))
        .containsExactly(3, 0, 3);
  }

  @Test
  void timesAreParameters() throws Exception {
    scene.createEvents("t Time64(6)");

    execute(
        scene.connect(),
        "INSERT INTO ch.events VALUES (?)",
        set(LocalTime.parse("10:00:00.000001")),
        set(new Time(Time.valueOf("11:00:00").getTime() + 5)));

    assertThat(scene.events("*")).containsExactly("10:00:00.000001", "11:00:00.005000");
  }

  @Test
  void aBatchOfStatementsStopsAtItsFirstError() throws Exception {
    scene.createEvents("id Int64");
    try (Statement statement = scene.connect().connection().createStatement()) {
      for (String sql :
          List.of(
              "RESET ALL",
              "INSERT INTO ch.events VALUES (1), (2)",
              "INSERT INTO ch.events VALUES ('x')",
              "INSERT INTO ch.events VALUES (3)")) {
        statement.addBatch(sql);
      }

      assertThat(
              ((BatchUpdateException) Client.refusal(4001, statement::executeBatch))
                  .getUpdateCounts())
          .containsExactly(0, 2);
      assertThat(statement.executeBatch()).isEmpty();
    }
    assertThat(scene.events("*")).containsExactly("1", "2");
  }
}
