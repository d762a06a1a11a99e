package io.floe.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.AwkwardTables;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Sources;
import io.floe.testing.TestSize;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Random queries get PostgreSQL's own answer from every source, with pushdown on and off. */
class DifferentialTest extends SceneTest {
  static final List<String> SOURCES =
      Sources.Provider.among(
          "mysql",
          "generic_mysql",
          "jdbc_mysql",
          "jdbc_lite",
          "pg",
          "maria",
          "lite",
          "ch",
          "generic_pg",
          "generic_maria",
          "jdbc_pg",
          "jdbc_maria",
          "jdbc_generic_pg");

  /** For a longer search: {@code -Dfloe.seed=2 -Dfloe.queries=500}. */
  private static final long SEED = Long.getLong("floe.seed", 1);

  private static final int QUERIES = Integer.getInteger("floe.queries", TestSize.of(36, 72));

  @Test
  @Tag(Sources.TAG)
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void everySourceGivesTheStandardAnswer() throws Exception {
    AwkwardTables.create(scene, SEED);
    Client floe = scene.connect();
    RandomQueries queries = new RandomQueries(new Random(SEED));
    List<String> faults = new ArrayList<>();

    for (int i = 0; i < QUERIES; i++) {
      RandomQueries.Query query = queries.next();
      String standard =
          query.sql().replace("$", "standard_").replace(RandomQueries.STANDARD_LIKE, " ESCAPE ''");
      List<String> expected =
          answer(
              floe,
              "SELECT * FROM TABLE(floe.native_query('pg', '%s'))"
                  .formatted(standard.replace("'", "''")),
              query.ordered());
      for (String source : SOURCES) {
        // With pushdown off the sources differ only in how they are read, so they take turns.
        for (boolean pushdown :
            source.equals(SOURCES.get(i % SOURCES.size())) ? List.of(true, false) : List.of(true)) {
          String sql =
              query.sql().replace("$", source + ".") + " SETTINGS floe.pushdown = " + pushdown;
          List<String> actual = answer(floe, sql, query.ordered());
          if (!actual.equals(expected)) {
            faults.add("%s%n gave %s%n not %s".formatted(sql, actual, expected));
          }
        }
      }
    }

    assertThat(faults).isEmpty();
  }

  /** Each row with its numbers at their least scale, or the error. */
  private static List<String> answer(Client floe, String sql, boolean ordered) {
    try (Statement statement = floe.connection().createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (results.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
          row.add(
              results.getObject(column) instanceof Number number
                  ? new BigDecimal(number.toString()).stripTrailingZeros().toString()
                  : results.getString(column));
        }
        rows.add(row.toString());
      }
      return ordered ? rows : rows.stream().sorted().toList();
    } catch (SQLException e) {
      return List.of(sql, e.getMessage());
    }
  }
}
