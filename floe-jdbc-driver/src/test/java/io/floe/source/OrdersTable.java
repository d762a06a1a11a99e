package io.floe.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * One table of awkward values in any database that has a JDBC driver, and what the driver under
 * test must make of it. The keys are further ones of its connection.
 */
record OrdersTable(Scene scene, String url, String keys) {

  /**
   * Takes the database's names, with "; " between them, for a 64-bit integer, a double, a short
   * text, a timestamp, a long text and bytes.
   */
  static void fill(Connection connection, String types) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE orders (id integer NOT NULL PRIMARY KEY, n decimal(15, 4), c char(5), d date, big %s, f %s, s %s, ts %s, v %s, b %s)"
              .formatted(Splitter.on("; ").splitToList(types).toArray()));
      for (String row :
          List.of(
              "0" + ", NULL".repeat(7),
              "1, 9007199254740993, 12345678901.2345, 1234567.891e0, 'AB', NULL, '2024-02-29', '2024-03-04 10:11:12.000001'",
              "2, -9223372036854775807, -0.0001, 0.1e0, 'ab', 'A', '1900-01-01', '2024-03-04 10:11:12.000002'",
              "3, 0, 0, 1e100, 'ABCDE', 'a ', '2299-12-31', '1901-01-01 00:00:00'")) {
        statement.execute("INSERT INTO orders (id, big, n, f, c, s, d, ts) VALUES (" + row + ")");
      }
    }
    try (PreparedStatement update =
        connection.prepareStatement("UPDATE orders SET s = ?, v = ?, b = ? WHERE id = 1")) {
      update.setString(1, "é😀'?");
      update.setString(2, "é😀xyz".repeat(3000));
      update.setBytes(3, new byte[] {0, -1, 7});
      update.execute();
    }
  }

  /**
   * With the connections {@code erp} and, in two ranges, {@code split}. The credentials {@code erp}
   * come from ERP_USER and ERP_PASSWORD.
   */
  Client connect() throws IOException, SQLException {
    return scene.connect(
        "  erp: { jdbc: { url: '%s', %s } }\n  split: { jdbc: { url: '%1$s', %2$s, partitions: { orders: { column: id, count: 2 } } } }\n"
            .formatted(url, keys),
        config ->
            config.replace(
                "credentials:\n",
                "credentials:\n  erp: { user: '${ERP_USER}', password: '${ERP_PASSWORD}' }\n"));
  }

  void check(boolean pushesTimestamps) throws IOException, SQLException {
    scene.createEvents(
        "id Int32, big Nullable(Int64), n Nullable(Decimal(15, 4)), f Nullable(Float64), s Nullable(String), d Nullable(Date32), ts Nullable(DateTime64(6, 'UTC')), v Nullable(String), b Nullable(String)");
    Client floe = connect();

    floe.update("INSERT INTO ch.events SELECT id, big, n, f, s, d, ts, v, b FROM erp.orders");

    assertThat(scene.events("id, big, n, f, s, d, ts, v = repeat('é😀xyz', 3000), hex(b)"))
        .containsExactly(
            "0" + "|\\N".repeat(8),
            "1|9007199254740993|12345678901.2345|1234567.891|é😀'?|2024-02-29|2024-03-04 10:11:12.000001|1|00FF07",
            "2|-9223372036854775807|-0.0001|0.1|A|1900-01-01|2024-03-04 10:11:12.000002|\\N|\\N",
            "3|0|0|1e100|a |2299-12-31|1901-01-01 00:00:00.000000|\\N|\\N");
    Map<String, String> filters =
        Map.of(
            "ts > TIMESTAMP '2024-03-04 10:11:12.000001'",
            "2",
            "ts = TIMESTAMP '2024-03-04 10:11:12.000001'",
            "1",
            "d = DATE '2024-02-29'",
            "1",
            "c = 'AB'",
            "1",
            "s = 'a' OR s = 'A'",
            "2",
            "big IN (9007199254740992, 0)",
            "3",
            "n < 0",
            "2",
            "v IS NULL AND f > 1",
            "3");
    for (Map.Entry<String, String> filter : filters.entrySet()) {
      assertThat(floe.rows("SELECT id FROM erp.orders WHERE " + filter.getKey()))
          .as(filter.getKey())
          .containsExactly(filter.getValue());
    }
    assertThat(floe.plan("SELECT id FROM erp.orders WHERE ts > TIMESTAMP '2024-03-04 10:11:12'"))
        .contains(pushesTimestamps ? "WHERE" : "Scan");
    assertThat(floe.rows("SELECT id FROM erp.orders ORDER BY ts DESC NULLS LAST LIMIT 2"))
        .containsExactly("2", "1");
    assertThat(floe.rows("SELECT id FROM erp.orders LIMIT 3")).hasSize(3);
    assertThat(floe.rows("SELECT id FROM split.orders"))
        .containsExactlyInAnyOrder("0", "1", "2", "3");
    assertThat(
            floe.row(
                "SELECT * FROM TABLE(floe.native_query('erp', 'SELECT max(id) AS m FROM orders'))"))
        .isEqualTo("3");
  }
}
