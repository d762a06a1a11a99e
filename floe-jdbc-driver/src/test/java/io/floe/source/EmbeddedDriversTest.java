package io.floe.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.SceneTest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Drivers that have no profile, or stand in for one, each on a database that it has filled itself.
 */
class EmbeddedDriversTest extends SceneTest {
  static {
    System.setProperty("derby.stream.error.method", "java.io.OutputStream.nullOutputStream");
  }

  /** A database, with its names for the types of a timestamp, a long text and bytes. */
  enum Database {
    H2("jdbc:h2:%s", "auto", org.h2.Driver.class, "timestamp(6)", "clob", "blob"),
    HSQLDB(
        "jdbc:hsqldb:mem:%s",
        "auto", org.hsqldb.jdbc.JDBCDriver.class, "timestamp(6)", "clob", "blob"),
    DERBY(
        "jdbc:derby:memory:%s;create=true",
        "auto", org.apache.derby.jdbc.EmbeddedDriver.class, "timestamp", "clob", "blob"),
    DERBY_AS_DB2(
        "jdbc:derby:memory:%s;create=true",
        "db2", org.apache.derby.jdbc.EmbeddedDriver.class, "timestamp", "clob", "blob"),
    DUCKDB("jdbc:duckdb:%s", "auto", org.duckdb.DuckDBDriver.class, "timestamp", "varchar", "blob"),
    SQLITE("jdbc:sqlite:%s", "generic", org.sqlite.JDBC.class, "datetime", "text", "blob");

    final String url;
    final String profile;
    final Class<?> driver;
    final String types;

    Database(
        String url, String profile, Class<?> driver, String timestamp, String text, String bytes) {
      this.url = url;
      this.profile = profile;
      this.driver = driver;
      this.types =
          "bigint; double precision; varchar(20); %s; %s; %s".formatted(timestamp, text, bytes);
    }
  }

  private OrdersTable orders(Database database) throws Exception {
    Class.forName(database.driver.getName());
    return new OrdersTable(
        scene,
        database.url.formatted(scene.folder().resolve("erp")),
        "profile: " + database.profile);
  }

  @ParameterizedTest
  @EnumSource
  void valuesArriveUnchangedAndQueriesGiveTheStandardAnswer(Database database) throws Exception {
    OrdersTable orders = orders(database);
    try (Connection connection = DriverManager.getConnection(orders.url())) {
      OrdersTable.fill(connection, database.types);
    }
    orders.check(database != Database.SQLITE);
  }

  /**
   * The tests' JVM is in Kolkata, whose clocks skipped that time. In the Julian calendar, that date
   * is another day.
   */
  @ParameterizedTest
  @EnumSource(names = {"H2", "HSQLDB", "DUCKDB", "SQLITE"})
  void noValuePassesThroughTheJvmsZoneOrCalendar(Database database) throws Exception {
    OrdersTable orders = orders(database);
    try (Connection connection = DriverManager.getConnection(orders.url());
        Statement statement = connection.createStatement()) {
      OrdersTable.fill(connection, database.types);
      statement.execute(
          "UPDATE orders SET ts = '1942-09-01 00:30:00', d = '1000-03-01' WHERE id = 0");
    }
    assertThat(orders.connect().row("SELECT ts, d FROM erp.orders WHERE id = 0"))
        .isEqualTo("1942-09-01 00:30:00|1000-03-01");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc_lite", "jdbc_generic_lite", "generic_lite"})
  void aDayThatDoesNotExistIsRejected(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE orders (id integer, t datetime, d date, f real); INSERT INTO orders VALUES (1, '2024-02-30 10:00:00', NULL, 1), (2, NULL, '2023-02-29', 1), (3, '2024-02-29 10:11:12', '2024-02-29', 1234567.891)");
    scene.createEvents("id Int32, t Nullable(DateTime('UTC')), d Nullable(Date), f Float64");
    scene
        .connect()
        .update(
            "INSERT INTO ch.events SELECT * FROM "
                + source
                + ".orders SETTINGS floe.severity = 'reject'");
    assertThat(scene.events("*")).containsExactly("3|2024-02-29 10:11:12|2024-02-29|1234567.891");
  }
}
