package io.floe.sandbox.bench;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The loop that one would write by hand. It uses no library but the drivers, so that it starts as
 * fast as such a program can.
 */
public final class CopyLoop {
  static final int BATCH_ROWS = 100_000;
  private static final int FETCH_ROWS = 20_000;
  private static final String INSERT = "INSERT INTO %s VALUES (?, ?, ?, ?, ?, ?, ?, ?)";

  private CopyLoop() {}

  /** Copies the orders. With an argument, it only inserts one row. */
  public static void main(String[] arguments) throws SQLException {
    try (Connection target = clickHouse()) {
      if (arguments.length == 0) {
        copy(postgres(), "orders", target, "plain", BATCH_ROWS);
      } else {
        target
            .createStatement()
            .execute(
                "INSERT INTO plain VALUES (1, 7919, 'paid', 0.37, 2, 'user7919@example.com', '2024-01-01 00:00:01.234567', 'Größe 6b86b273ff34fce19d6b804eff5a3f57')");
      }
    }
  }

  static Connection clickHouse() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:clickhouse:"
            + variable("CH_URL")
            + "/bench?compress=0&beta.row_binary_for_simple_insert=true",
        "loader",
        variable("CH_PASSWORD"));
  }

  static Connection postgres() throws SQLException {
    return DriverManager.getConnection(variable("PG_URL"), "etl", variable("DB_PASSWORD"));
  }

  /** Returns the count of rows. */
  static long copy(Connection source, String from, Connection target, String into, int batchRows)
      throws SQLException {
    long count = 0;
    source.setAutoCommit(false);
    try (Statement select = source.createStatement();
        PreparedStatement write = target.prepareStatement(INSERT.formatted(into))) {
      // Connector/J streams at this size alone.
      select.setFetchSize(
          source.getMetaData().getURL().startsWith("jdbc:mysql") ? Integer.MIN_VALUE : FETCH_ROWS);
      ResultSet rows = select.executeQuery("SELECT * FROM " + from);
      int width = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column <= width; column++) {
          write.setObject(column, rows.getObject(column));
        }
        write.addBatch();
        if (++count % batchRows == 0) {
          write.executeBatch();
        }
      }
      if (count % batchRows > 0) {
        write.executeBatch();
      }
    }
    source.rollback();
    return count;
  }

  static String variable(String name) {
    return requireNonNull(System.getenv(name), name);
  }
}
