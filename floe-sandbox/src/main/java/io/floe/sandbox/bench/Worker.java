package io.floe.sandbox.bench;

import static io.floe.sandbox.bench.CopyLoop.variable;

import io.floe.sandbox.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;

/**
 * Runs one case in a JVM of its own, once for each line of its input, and prints what that cost.
 */
public final class Worker {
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
    if (load.isCold()) {
      return new ColdStart(load);
    }
    Connection target =
        load.isPeer ? CopyLoop.clickHouse() : DriverManager.getConnection(variable("FLOE_URL"));
    if (load.isMirror()) {
      String call = "CALL floe.%s('" + load.target + "')";
      if (load != Case.MIRROR_FIRST) {
        sum(target, call.formatted("run"), "accepted_total");
      }
      return load == Case.MIRROR_VERIFY
          ? () -> sum(target, call.formatted("verify"), "source_rows")
          : () -> sum(target, call.formatted("run"), "accepted_total");
    }
    String into = (load.isPeer ? "" : "ch.") + load.target;
    if (load == Case.JDBC_COPY || load == Case.MYSQL_COPY || load.orders == Orders.SINGLES) {
      Connection source =
          load.isOfMySql()
              ? DriverManager.getConnection(variable("MYSQL_URL"))
              : CopyLoop.postgres();
      return () ->
          CopyLoop.copy(
              source,
              load.orders.table(),
              target,
              into,
              load.orders == Orders.SINGLES ? 1 : CopyLoop.BATCH_ROWS);
    }
    String from =
        load.isPeer ? variable("PG_TABLE_FUNCTION") : load.connection + "." + load.orders.table();
    return () -> {
      try (Statement statement = target.createStatement()) {
        return statement.executeLargeUpdate("INSERT INTO " + into + " SELECT * FROM " + from);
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
}
