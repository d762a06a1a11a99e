package io.floe.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** What is particular to MariaDB and its driver. */
class MariaDbTest extends SceneTest {
  @Test
  void mariaDbsModesDoNotChangeAnswers() throws Exception {
    scene.source(
        "maria",
        """
        CREATE TABLE t (v char(5) CHARACTER SET latin1, d date NOT NULL, y year, e enum('b', 'a', '1'), long_text text);
        INSERT INTO t VALUES ('', '0000-00-00', 2024, 'b', repeat('x', 2000) || 'b'), ('é\\', '2024-01-01', NULL, 'a', repeat('x', 2000) || 'a')
        """);
    Client floe =
        scene.connect(
            "",
            config ->
                config.replace(
                    "{MariaDB Unicode};",
                    "{MariaDB Unicode};INITSTMT=SET sql_mode = 'ORACLE,NO_BACKSLASH_ESCAPES,EMPTY_STRING_IS_NULL,PAD_CHAR_TO_FULL_LENGTH,ONLY_FULL_GROUP_BY,HIGH_NOT_PRECEDENCE', sql_select_limit = 1, max_sort_length = 64;"));

    assertThat(
            floe.rows(
                "SELECT v, count(*) FROM maria.t WHERE v IN ('', 'é\\', '😀') AND v NOT LIKE 'x%' GROUP BY v ORDER BY v"))
        .containsExactly("|1", "é\\|1");
    assertThat(floe.rows("SELECT v FROM maria.t WHERE d IS NULL OR v IS NULL")).isEmpty();
    assertThat(floe.rows("SELECT v FROM maria.t WHERE y = 24 OR e = '1'")).isEmpty();
    assertThat(floe.rows("SELECT e FROM maria.t ORDER BY e")).containsExactly("a", "b");
    assertThat(
            floe.rows(
                "SELECT right(long_text, 1) FROM maria.t GROUP BY long_text ORDER BY long_text"))
        .containsExactly("a", "b");
  }

  @Test
  void aLargeResultThatTheDriverHoldsIsAWarning() throws Exception {
    scene.source(
        "maria", "CREATE VIEW orders AS SELECT g FROM " + SourceTest.series("maria", 500_000));

    try (Statement statement = scene.connect().connection().createStatement()) {
      statement.executeQuery("SELECT * FROM maria.orders LIMIT 499999").close();
      assertThat(Client.messages(statement.getWarnings())).isEmpty();
      statement.executeQuery("SELECT * FROM maria.orders").close();
      assertThat(Client.messages(statement.getWarnings()))
          .singleElement()
          .asString()
          .contains("FLOE-9012", "3.1.17");
    }
  }
}
