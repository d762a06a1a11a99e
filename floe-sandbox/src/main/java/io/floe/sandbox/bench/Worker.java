package io.floe.sandbox.bench;

import static java.util.Objects.requireNonNull;

import io.floe.sandbox.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;

/**
 * Runs one case in a JVM of its own, once for each line of its input, and prints what that cost.
 */
public final class Worker {
  private static final int FETCH_ROWS = 20_000;
  private static final int BATCH_ROWS = 100_000;

  private Worker() {}

  /** Takes the case's name. */
  public static void main(String[] arguments) throws Exception {
    PostgresServer.odbcLog(ProcessHandle.current().pid()).toFile().deleteOnExit();
    Callable<Long> load = prepare(Case.valueOf(arguments[0]));
    System.out.println("ready");
    while (System.in.read() >= 0) {
      System.out.println(Measure.of(load).line());
    }
    System.exit(0);
  }

  /** Its connections stay open until the process ends. */
  private static Callable<Long> prepare(Case load) throws SQLException {
    if (load == Case.ODBC_FETCH) {
      return new BareFetch(variable("PG_ODBC"));
    }
    Connection target =
        load.isPeer
            ? DriverManager.getConnection(
                "jdbc:clickhouse:"
                    + variable("CH_URL")
                    + "/bench?compress=0&beta.row_binary_for_simple_insert=true",
                "loader",
                variable("CH_PASSWORD"))
            : DriverManager.getConnection(variable("FLOE_URL"));
    if (load.isMirror()) {
      String call = "CALL floe.%s('" + load.target + "')";
      if (load != Case.MIRROR_FIRST) {
        sum(target, call.formatted("run"), "accepted_total");
      }
      return load == Case.MIRROR_VERIFY
          ? () -> sum(target, call.formatted("verify"), "source_rows")
          : () -> sum(target, call.formatted("run"), "accepted_total");
    }
    String insert = "INSERT INTO " + (load.isPeer ? "" : "ch.") + load.target;
    if (load == Case.JDBC_COPY || load.orders == Orders.SINGLES) {
      Connection source =
          DriverManager.getConnection(variable("PG_URL"), "etl", variable("DB_PASSWORD"));
      source.setAutoCommit(false);
      return () ->
          copy(source, load.orders, target, insert, load == Case.JDBC_COPY ? BATCH_ROWS : 1);
    }
    String from =
        load.isPeer ? variable("PG_TABLE_FUNCTION") : load.connection + "." + load.orders.table();
    return () -> {
      try (Statement statement = target.createStatement()) {
        return statement.executeLargeUpdate(insert + " SELECT * FROM " + from);
      }
    };
  }

  /** Of one column of a call's rows. A target that differs from its source counts for nothing. */
  private static long sum(Connection floe, String call, String column) throws SQLException {
    try (Statement statement = floe.createStatement();
        ResultSet rows = statement.executeQuery(call)) {
      long sum = 0;
      while (rows.next()) {
        sum += column.equals("source_rows") && !rows.getBoolean("ok") ? 0 : rows.getLong(column);
      }
      return sum;
    }
  }

  /** The loop that one would write by hand. */
  private static long copy(
      Connection source, Orders orders, Connection target, String insert, int batchRows)
      throws SQLException {
    long count = 0;
    try (Statement select = source.createStatement();
        PreparedStatement write =
            target.prepareStatement(insert + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)")) {
      select.setFetchSize(FETCH_ROWS);
      ResultSet rows = select.executeQuery("SELECT * FROM " + orders.table());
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

  private static String variable(String name) {
    return requireNonNull(System.getenv(name), name);
  }
}
