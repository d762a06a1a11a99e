package io.floe.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class JdbcTest extends SceneTest {
  private static final LocalDateTime IN_A_DST_GAP =
      LocalDateTime.parse("2024-03-31T02:30:00.000001");

  @Test
  void gettersAndResultMetadataAreExact() throws Exception {
    scene.postgres(
        """
        CREATE TABLE t (i int NOT NULL, big bigint, n numeric(12,2), ts timestamp, tz timestamptz, d date, b bytea, ok bool, r real, s text);
        INSERT INTO t VALUES (7, 5000000000, 10.5, '2024-03-31 02:30:00.000001', '2024-01-01 00:00+02', '1500-03-01', '\\x00ff', true, 0.1, NULL)
        """);
    try (Statement statement = scene.connect().connection().createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT i AS \"Id\", big, n, ts, tz, d, b, ok, r, s FROM pg.t")) {
      Client.refusal(5005, () -> row.getInt(1));
      assertThat(row.next()).isTrue();
      List<Object> objects = new ArrayList<>();
      List<String> shape = new ArrayList<>();
      ResultSetMetaData metadata = row.getMetaData();
      for (int i = 1; i <= metadata.getColumnCount(); i++) {
        objects.add(row.getObject(i));
        shape.add(
            metadata.getColumnLabel(i)
                + " "
                + JDBCType.valueOf(metadata.getColumnType(i))
                + " "
                + metadata.getScale(i)
                + " "
                + metadata.isNullable(i));
      }

      assertThat(objects)
          .containsExactly(
              7,
              5_000_000_000L,
              new BigDecimal("10.50"),
              Timestamp.valueOf(IN_A_DST_GAP),
              Timestamp.valueOf("2023-12-31 22:00:00"),
              Date.valueOf("1500-03-01"),
              new byte[] {0, -1},
              true,
              0.1f,
              null);
      assertThat(row.wasNull()).isTrue();
      assertThat(shape)
          .containsExactly(
              "Id INTEGER 0 0",
              "big BIGINT 0 1",
              "n DECIMAL 2 1",
              "ts TIMESTAMP 6 1",
              "tz TIMESTAMP 6 1",
              "d DATE 0 1",
              "b VARBINARY 0 1",
              "ok BOOLEAN 0 1",
              "r REAL 0 1",
              "s VARCHAR 0 1");
      assertThat(row.getObject("TS", LocalDateTime.class)).isEqualTo(IN_A_DST_GAP);
      assertThat(row.getObject("tz", Instant.class)).isEqualTo("2023-12-31T22:00:00Z");
      assertThat(row.getObject("d", LocalDate.class)).isEqualTo("1500-03-01");
      assertThat(row.getDate("d").toLocalDate()).isEqualTo("1500-03-01");
      assertThat(row.getTimestamp("ts").toLocalDateTime()).isEqualTo(IN_A_DST_GAP);
      assertThat(
              row.getTimestamp("ts", Calendar.getInstance(TimeZone.getTimeZone(ZoneOffset.UTC)))
                  .toInstant())
          .isEqualTo("2024-03-31T02:30:00.000001Z");
      assertThat(Client.refusal(5006, () -> row.getInt("big")).getMessage()).contains("big");
      Client.refusal(5006, () -> row.getLong("n"));
      Client.refusal(5005, () -> row.getObject(11));
      Client.refusal(5005, () -> row.getString("nope"));
      assertThat((Throwable) Client.refusal(2005, row::previous))
          .isInstanceOf(SQLFeatureNotSupportedException.class);
      assertThat(row.getStatement()).isSameAs(statement);
      assertThat(row.next()).isFalse();
      assertThat(row.next()).isFalse();
    }
  }

  @Test
  void parametersAreExactAndStayValues() throws Exception {
    scene.createEvents(
        "i Int64, n Decimal(38, 20), s String, ts DateTime64(9, 'UTC'), d Date32, f Float64, ok"
            + " Bool, b String, nothing Nullable(Int8)");
    Connection connection = scene.connect().connection();
    try (PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO ch.events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
        PreparedStatement select =
            connection.prepareStatement(
                "SELECT i, '?' FROM ch.events WHERE s = ? AND ts = ? LIMIT ?")) {
      insert.setLong(1, Long.MIN_VALUE);
      assertThat(Client.refusal(5005, insert::execute).getMessage()).contains("Parameter 2");
      insert.setBigDecimal(2, new BigDecimal("-1E-20"));
      insert.setString(3, "o'b\\ ?😀");
      insert.setObject(4, OffsetDateTime.parse("2024-01-01T02:00:00.123456789+02:00"));
      insert.setDate(5, Date.valueOf("1900-01-01"));
      insert.setDouble(6, Double.NEGATIVE_INFINITY);
      insert.setBoolean(7, true);
      insert.setBytes(8, new byte[] {'a'});
      insert.setNull(9, Types.TINYINT);
      assertThat(insert.executeUpdate()).isOne();
      select.setString(1, "o'b\\ ?😀");
      select.setTimestamp(2, Timestamp.valueOf("2024-01-01 00:00:00.123456789"));
      select.setInt(3, 5);

      assertThat(Client.rows(select.executeQuery())).containsExactly("-9223372036854775808|?");
      assertThat(scene.events("*"))
          .containsExactly(
              "-9223372036854775808|-0.00000000000000000001|o'b\\ ?😀|2024-01-01"
                  + " 00:00:00.123456789|1900-01-01|-inf|true|a|\\N");
    }
  }

  @Test
  void theResultsOfAStatementFollowJdbc() throws Exception {
    scene.createEvents("id Int64");
    try (Statement statement = scene.connect().connection().createStatement()) {
      Client.refusal(5005, () -> statement.executeQuery("INSERT INTO ch.events VALUES (0)"));
      assertThat(statement.execute("INSERT INTO ch.events VALUES (1), (2), (3)")).isFalse();
      assertThat(statement.getLargeUpdateCount()).isEqualTo(3);
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(statement.getLargeUpdateCount()).isEqualTo(-1);
      statement.setMaxRows(2);
      ResultSet abandoned = statement.executeQuery("SELECT id FROM ch.events");

      assertThat(statement.execute("SELECT id FROM ch.events ORDER BY id DESC")).isTrue();

      assertThat(abandoned.isClosed()).isTrue();
      assertThat(statement.getUpdateCount()).isEqualTo(-1);
      assertThat(Client.rows(statement.getResultSet())).containsExactly("3", "2");
    }
  }

  @Test
  void twoResultsOfOneSourceCanBeReadSideBySideAndAbandoned() throws Exception {
    scene.postgres("CREATE VIEW endless AS SELECT generate_series(1, 9000000000) AS id");
    scene.clickHouse("CREATE VIEW $db.endless AS SELECT number + 1 AS id FROM system.numbers");
    Connection connection = scene.connect().connection();
    List<ResultSet> open = new ArrayList<>();
    for (String source : List.of("pg", "pg", "ch", "ch")) {
      open.add(connection.createStatement().executeQuery("SELECT * FROM " + source + ".endless"));
    }
    for (int id = 1; id <= 70_000; id++) {
      for (ResultSet results : open) {
        assertThat(results.next() && results.getLong(1) == id).isTrue();
      }
    }

    open.get(0).getStatement().cancel();
    Client.refusal(5001, open.get(0)::next);
    Client.refusal(5001, open.get(0)::next);
    connection.close();

    assertThat(open.get(1).isClosed()).isTrue();
    Client.refusal(5008, connection::createStatement);
    LeakTest.awaitIdleServers(scene);
  }

  @Test
  void everyStatementCommitsByItself() throws Exception {
    scene.createEvents("id Int64");
    Client floe = scene.connect();
    Connection connection = floe.connection();
    connection.setAutoCommit(false);
    assertThat(Client.messages(connection.getWarnings()))
        .singleElement()
        .asString()
        .contains("FLOE-9003");
    connection.rollback();

    floe.update("INSERT INTO ch.events VALUES (1)");
    Client.refusal(5007, connection::rollback);
    floe.update("INSERT INTO ch.events VALUES (2)");
    connection.commit();
    connection.rollback();
    connection.setReadOnly(true);

    floe.refuses(2006, "INSERT INTO ch.events VALUES (3)");
    assertThat(floe.rows("SELECT * FROM ch.events ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void theUrlsParametersAreVariablesAndOptionsAndNeverShown() throws Exception {
    scene.postgres("CREATE TABLE t AS SELECT 1 AS id");
    Path config = scene.config("", UnaryOperator.identity());
    String url =
        "jdbc:floe:" + config + "?floe.pushdown=false&DB_PASSWORD=" + Servers.postgres().password();
    try (Connection connection = DriverManager.getConnection(url)) {
      assertThat(new Client(connection).plan("SELECT * FROM pg.t WHERE id = 1"))
          .doesNotContain("WHERE");
      assertThat(connection.getMetaData().getURL()).isEqualTo("jdbc:floe:" + config);
    }
    assertThat(new FloeDriver().getPropertyInfo(url, scene.properties))
        .extracting(option -> option.name + " " + Arrays.toString(option.choices))
        .contains(
            "floe.severity [warn, reject, abort]",
            "floe.dry_run [true, false]",
            "floe.batch_rows null")
        .allMatch(option -> option.startsWith("floe."));
    assertThat(new FloeDriver().connect("jdbc:other:x", null)).isNull();
    Client.refusal(1002, () -> DriverManager.getConnection("jdbc:floe:" + config + ".missing"));
  }
}
