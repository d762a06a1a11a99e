package io.floe.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.ResultColumns;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.junit.jupiter.api.Test;

/** What frameworks ask of statements and results, beyond running them. */
class StatementTest extends SceneTest {
  @Test
  void aQueryIsDescribedWithoutBeingRun() throws Exception {
    scene.postgres(
        "CREATE SEQUENCE calls; CREATE VIEW v AS SELECT nextval('calls') AS id, 1.5::numeric(4,1) AS n");
    Connection connection = scene.connect().connection();
    PreparedStatement echo = connection.prepareStatement("SELECT ? AS given");

    assertThat(
            ResultColumns.shape(
                connection
                    .prepareStatement("SELECT id AS \"Id\", n FROM pg.v WHERE id > ? LIMIT ?")
                    .getMetaData()))
        .containsExactly("Id|BIGINT|19|0|1", "n|DECIMAL|4|1|1");
    assertThat(scene.postgres("SELECT is_called FROM calls")).isEqualTo("f");
    assertThat(echo.getMetaData()).isNull();
    echo.setObject(1, LocalDate.EPOCH);
    assertThat(ResultColumns.shape(echo.getMetaData())).containsExactly("given|DATE|10|0|0");
    assertThat(connection.prepareStatement("INSERT INTO ch.events VALUES (?)").getMetaData())
        .isNull();
    assertThat(connection.prepareStatement("EXPLAIN SELECT 1").getMetaData().getColumnName(1))
        .isEqualTo("PLAN");
    assertThat(ResultColumns.shape(connection.prepareStatement("CALL floe.run()").getMetaData()))
        .isEqualTo(
            ResultColumns.shape(
                connection.prepareStatement("SELECT * FROM floe.runs").getMetaData()));
    Client.refusal(2002, connection.prepareStatement("SELECT nope FROM pg.v")::getMetaData);
  }

  @Test
  void aProcedureIsCalledWithParameters() throws Exception {
    scene.sqlite("CREATE TABLE t AS SELECT 7 AS id");
    scene.createEvents("id Int64");
    Connection connection =
        scene
            .connect(
                Scene.entity(
                    "write_mode: append",
                    "source: { format: odbc, odbc: { connection: lite, query: SELECT id FROM t } }"))
            .connection();
    try (CallableStatement run = connection.prepareCall("{call floe.run(?)}");
        CallableStatement purge = connection.prepareCall("CALL floe.purge(?)")) {
      run.setString(1, "events");
      purge.setObject(1, Instant.parse("2999-01-01T00:00:00Z"));
      ResultSet runs = run.executeQuery();

      assertThat(runs.getStatement()).isSameAs(run);
      assertThat(ResultColumns.read(runs, "status", "accepted_total")).containsExactly("success|1");
      assertThat(purge.executeUpdate()).isOne();
      assertThat(scene.events("*")).containsExactly("7");
      Client.refusal(2005, () -> run.registerOutParameter(1, Types.INTEGER));
    }
  }

  @Test
  void streamsAndLargeObjectsAreReadWhole() throws Exception {
    scene.createEvents("s String");
    try (PreparedStatement insert =
        scene
            .connect()
            .connection()
            .prepareStatement("INSERT INTO ch.events VALUES (?), (?), (?), (?), (?), (?)")) {
      insert.setCharacterStream(1, new StringReader("aж".repeat(5000)));
      insert.setClob(2, new StringReader("b and more"), 1);
      insert.setClob(3, new SerialClob("c😀".toCharArray()));
      insert.setBinaryStream(4, new ByteArrayInputStream("d and more".getBytes(UTF_8)), 1);
      insert.setBlob(5, new SerialBlob(new byte[] {'e'}));
      insert.setAsciiStream(6, new ByteArrayInputStream(new byte[] {'f'}));

      assertThat(insert.executeUpdate()).isEqualTo(6);
      assertThat(scene.events("*")).containsExactly("aж".repeat(5000), "b", "c😀", "d", "e", "f");
      Client.refusal(5005, () -> insert.setCharacterStream(1, new StringReader("short"), 6));
      Client.refusal(
          5006, () -> insert.setAsciiStream(1, new ByteArrayInputStream(new byte[] {-1})));
    }
  }

  @Test
  void theOldDateClassesFollowTheirCalendar() throws Exception {
    Calendar berlin = Calendar.getInstance(TimeZone.getTimeZone("Europe/Berlin"));
    long millis = Instant.parse("2024-06-30T22:30:00.123Z").toEpochMilli();
    berlin.setTimeInMillis(millis);
    try (PreparedStatement select =
        scene.connect().connection().prepareStatement("SELECT ?, ?, ?, ?, ?")) {
      select.setTimestamp(1, new Timestamp(millis), berlin);
      select.setDate(2, new Date(millis), berlin);
      select.setTime(3, new Time(millis), berlin);
      select.setObject(4, berlin, JDBCType.TIMESTAMP);
      select.setObject(
          5,
          java.util.Date.from(
              LocalDateTime.parse("2024-01-01T10:00:00.5")
                  .atZone(ZoneId.systemDefault())
                  .toInstant()));

      assertThat(Client.rows(select.executeQuery()))
          .containsExactly(
              "2024-07-01 00:30:00.123|2024-07-01|00:30:00.123|2024-06-30 22:30:00.123|2024-01-01 10:00:00.5");
    }
  }

  @Test
  void aGetterThatWouldChangeTheValueRefuses() throws Exception {
    scene.postgres(
        "CREATE VIEW v AS SELECT TIMESTAMP '2024-03-31 02:30' AS spring, TIMESTAMP '1582-10-10 12:00' AS reform, 1e300::float8 AS huge");
    ResultSet row =
        scene.connect().connection().createStatement().executeQuery("SELECT * FROM pg.v");
    assertThat(row.next()).isTrue();

    assertThat(
            Client.refusal(
                    5006,
                    () ->
                        row.getTimestamp(
                            1, Calendar.getInstance(TimeZone.getTimeZone("Europe/Berlin"))))
                .getMessage())
        .contains("Europe/Berlin");
    Client.refusal(5006, () -> row.getDate(2));
    assertThat(row.getObject(2)).isEqualTo(LocalDateTime.parse("1582-10-10T12:00"));
    Client.refusal(5006, () -> row.getFloat(3));
  }

  @Test
  void aResultTellsWhereItIs() throws Exception {
    try (Statement statement = scene.connect().connection().createStatement()) {
      ResultSet empty = statement.executeQuery("SELECT * FROM floe.runs");
      assertThat(List.of(empty.isBeforeFirst(), empty.next(), empty.isAfterLast()))
          .containsOnly(false);

      ResultSet two = statement.executeQuery("VALUES (1), (2)");
      assertThat(List.of(two.isBeforeFirst(), two.isBeforeFirst())).containsOnly(true);
      Client.refusal(5005, () -> two.getInt(1));
      assertThat(Client.rows(two)).containsExactly("1", "2");
      assertThat(two.isAfterLast()).isTrue();
    }
  }

  @Test
  void hintsAndLimitsAreTakenAtTheirWord() throws Exception {
    scene.createEvents("id Int64");
    Statement statement = scene.connect().connection().createStatement();
    statement.setQueryTimeout(Integer.MAX_VALUE);
    statement.setEscapeProcessing(false);
    statement.setFetchSize(1);
    statement.closeOnCompletion();

    assertThat(
            statement.executeUpdate(
                "INSERT INTO ch.events VALUES (1), (2)", Statement.NO_GENERATED_KEYS))
        .isEqualTo(2);
    Client.refusal(
        2005,
        () ->
            statement.executeUpdate(
                "INSERT INTO ch.events VALUES (3)", Statement.RETURN_GENERATED_KEYS));
    ResultSet earlier = statement.executeQuery("VALUES (0)");
    ResultSet later =
        statement.executeQuery(
            "SELECT id, " + statement.enquoteNCharLiteral("ж'") + " FROM ch.events ORDER BY id");
    earlier.close();
    assertThat(Client.rows(later)).containsExactly("1|ж'", "2|ж'");
    later.close();
    assertThat(statement.isClosed()).isTrue();
  }

  @Test
  void abortClosesAtOnceAndLeavesTheWaitingToTheExecutor() throws Exception {
    scene.postgres("CREATE VIEW endless AS SELECT generate_series(1, 9000000000) AS id");
    Connection connection = scene.connect().connection();
    ResultSet results = connection.createStatement().executeQuery("SELECT * FROM pg.endless");
    List<Runnable> work = new ArrayList<>();

    connection.abort(work::add);

    assertThat(connection.isValid(1)).isFalse();
    Client.refusal(5001, results::next);
    work.forEach(Runnable::run);
    assertThat(results.isClosed()).isTrue();
  }

  @Test
  void gettersGiveTheStoredValueOrFail() throws Exception {
    scene.createEvents("hash FixedString(2), r Float32, f Float64, v String");
    scene.clickHouse("INSERT INTO $db.events SELECT unhex('00ff'), 1073741824, 2e23, '1-2-3-4-5'");
    try (Statement statement = scene.connect().connection().createStatement()) {
      ResultSet row = statement.executeQuery("SELECT * FROM ch.events");
      assertThat(row.next()).isTrue();

      assertThat(row.getBytes(1)).containsExactly(0, -1);
      assertThat(Client.refusal(2007, () -> row.getString(1)).getMessage()).contains("getBytes");
      assertThat(row.getInt(2)).isEqualTo(1 << 30);
      assertThat(row.getString(3)).isEqualTo("2.0E23");
      Client.refusal(5006, () -> row.getObject(4, UUID.class));
      Client.refusal(5005, () -> row.getObject(4, (Class<?>) null));
    }
  }

  @Test
  void aCalendarIsAnInstantAndNoParameterIsBoundless() throws Exception {
    try (PreparedStatement select = scene.connect().connection().prepareStatement("SELECT ?")) {
      select.setObject(
          1, GregorianCalendar.from(Instant.EPOCH.atZone(ZoneId.of("America/New_York"))));

      assertThat(Client.rows(select.executeQuery())).containsExactly("1970-01-01 00:00:00");
      for (Object value :
          List.of(
              Instant.MAX,
              OffsetDateTime.MAX,
              new BigDecimal("1E+2147483647"),
              new BigDecimal("1E-20000"))) {
        Client.refusal(5006, () -> select.setObject(1, value));
      }
    }
  }
}
