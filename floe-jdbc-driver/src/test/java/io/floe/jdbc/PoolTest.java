package io.floe.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.TransactionTemplate;

/** FloeDataSource, by itself and under HikariCP and Spring. */
class PoolTest extends SceneTest {
  private static final String DRY_RUN =
      "SELECT setting FROM floe.settings WHERE name = 'floe.dry_run'";

  record Event(long id, String email, BigDecimal amount, LocalDateTime createdAt) {}

  /** Of one connection, so that every borrower gets the same. */
  private HikariDataSource pool() throws IOException {
    scene.createEvents(
        "id Int64, email String, amount Nullable(Decimal(9, 2)), created_at Nullable(DateTime64(6, 'UTC'))");
    HikariConfig config = new HikariConfig();
    config.setDataSourceClassName("io.floe.jdbc.FloeDataSource");
    config.addDataSourceProperty(
        "url",
        "jdbc:floe:" + scene.config(Scene.EVENTS.formatted("reject"), UnaryOperator.identity()));
    config.addDataSourceProperty("properties", scene.properties);
    config.setMaximumPoolSize(1);
    return new HikariDataSource(config);
  }

  @Test
  void theDataSourceGivesItsLoginAndPropertiesToTheFile() throws Exception {
    scene.postgres("CREATE TABLE t AS SELECT 1 AS id");
    FloeDataSource source = new FloeDataSource();
    Client.refusal(1001, source::getConnection);
    source.setUrl(
        "jdbc:floe:" + scene.config("", yaml -> yaml.replace("${DB_PASSWORD}", "${password}")));
    source.setPassword(Servers.postgres().password());
    source.setProperty("floe.dry_run", "true");

    try (Connection own = source.getConnection();
        Connection other = source.getConnection(null, "not-the-password")) {
      assertThat(new Client(own).row("SELECT * FROM pg.t")).isEqualTo("1");
      assertThat(new Client(own).row(DRY_RUN)).isEqualTo("true");
      new Client(other).refuses(3004, "SELECT * FROM pg.t");
    }
    assertThat(source.unwrap(DataSource.class)).isSameAs(source);
  }

  @Test
  void aBorrowersSetOutlivesItUntilResetAll() throws Exception {
    try (HikariDataSource pool = pool()) {
      try (Connection first = pool.getConnection()) {
        new Client(first).update("SET floe.dry_run = true");
        first.setReadOnly(true);
        first.setAutoCommit(false);
      }
      try (Connection second = pool.getConnection()) {
        assertThat(List.of(second.isReadOnly(), second.getAutoCommit()))
            .containsExactly(false, true);
        assertThat(new Client(second).row(DRY_RUN)).isEqualTo("true");
        new Client(second).update("RESET ALL");
      }
      try (Connection third = pool.getConnection()) {
        assertThat(new Client(third).row(DRY_RUN)).isEqualTo("false");
      }
    }
  }

  /** The pool takes the SQLState 0A000 for a broken connection. */
  @Test
  void aRefusedStatementCostsTheBorrowerItsSession() throws Exception {
    try (HikariDataSource pool = pool()) {
      try (Connection first = pool.getConnection()) {
        new Client(first).update("SET floe.dry_run = true");
        new Client(first).refuses(2005, "DELETE FROM ch.events");
        assertThat(first.isClosed()).isTrue();
      }
      try (Connection second = pool.getConnection()) {
        assertThat(new Client(second).row(DRY_RUN)).isEqualTo("false");
      }
    }
  }

  @Test
  void jdbcTemplateLoadsAndReads() throws Exception {
    Event exact =
        new Event(
            1, "a", new BigDecimal("10.50"), LocalDateTime.parse("2024-03-31T02:30:00.000001"));
    String insert = "INSERT INTO ch.events VALUES (?, ?, ?, ?)";
    try (HikariDataSource pool = pool()) {
      JdbcTemplate jdbc = new JdbcTemplate(pool);

      assertThat(jdbc.update(insert, exact.id, exact.email, exact.amount, exact.createdAt)).isOne();
      assertThat(
              jdbc.batchUpdate(
                  insert,
                  List.of(new Object[] {2, "b", null, null}, new Object[] {3, null, null, null})))
          .containsExactly(1, 0);
      // The same session still answers: no NULL made the pool drop its connection.
      assertThat(jdbc.queryForMap("SELECT * FROM floe.last_run"))
          .containsEntry("rejected_total", 1L);
      assertThat(
              new SimpleJdbcInsert(jdbc)
                  .withSchemaName("ch")
                  .withTableName("events")
                  .execute(Map.of("id", 4, "email", "d")))
          .isOne();
      assertThat(
              new NamedParameterJdbcTemplate(jdbc)
                  .query(
                      "SELECT * FROM ch.events WHERE id IN (:ids) ORDER BY id",
                      Map.of("ids", List.of(1, 3, 4)),
                      new DataClassRowMapper<>(Event.class)))
          .containsExactly(exact, new Event(4, "d", null, null));
      assertThatThrownBy(
              () -> jdbc.update(insert + " SETTINGS floe.severity = abort", 5, null, null, null))
          .isInstanceOf(DataIntegrityViolationException.class)
          .hasMessageContaining("FLOE-4001");
      assertThatThrownBy(() -> jdbc.queryForList("SELECT nope FROM ch.events"))
          .isInstanceOf(BadSqlGrammarException.class);
    }
  }

  @Test
  void aSpringTransactionCommitsAndNeverPretendsToRollBack() throws Exception {
    try (HikariDataSource pool = pool()) {
      JdbcTemplate jdbc = new JdbcTemplate(pool);
      TransactionTemplate transaction = new TransactionTemplate(new JdbcTransactionManager(pool));

      transaction.executeWithoutResult(
          status -> jdbc.update("INSERT INTO ch.events (id, email) VALUES (1, 'a')"));
      assertThatThrownBy(
              () ->
                  transaction.executeWithoutResult(
                      status -> {
                        jdbc.update("INSERT INTO ch.events (id, email) VALUES (2, 'b')");
                        status.setRollbackOnly();
                      }))
          .isInstanceOf(TransactionSystemException.class)
          .rootCause()
          .hasMessageContaining("FLOE-5007");
      assertThat(jdbc.queryForList("SELECT id FROM ch.events ORDER BY id", Long.class))
          .containsExactly(1L, 2L);
    }
  }
}
