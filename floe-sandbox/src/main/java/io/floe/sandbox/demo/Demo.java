package io.floe.sandbox.demo;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;

/** The entry point of {@code bin/floe demo} and {@code bin/floe sandbox}. */
public final class Demo {
  private Demo() {}

  /** Takes the command's name. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    DemoDatabases databases = new DemoDatabases();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(databases)));
    try {
      System.out.println("Starting ClickHouse, and generating orders in SQLite...");
      Path config = databases.start();
      if (arguments[0].equals("sandbox")) {
        serve(config);
      } else {
        load(config);
      }
    } catch (IOException | SQLException e) {
      System.err.println("floe: " + e.getMessage());
      System.exit(1);
    }
  }

  private static void load(Path config) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:floe:" + config);
        Statement statement = connection.createStatement()) {
      for (String sql :
          Splitter.on(";\n")
              .trimResults()
              .omitEmptyStrings()
              .split(DemoDatabases.resource("demo.sql"))) {
        System.out.println("\n" + sql + ";");
        if (statement.execute(sql)) {
          System.out.print("\n" + TextTable.of(statement.getResultSet()).indent(4));
        } else if (statement.getLargeUpdateCount() > 0) {
          System.out.println("\n    " + statement.getLargeUpdateCount() + " rows loaded");
        }
      }
    }
    System.out.print(
        """

        These databases are removed now. What to try next:
          bin/floe sandbox       keeps them up, for DBeaver or for bin/floe sql
          bin/floe sql -c FILE   opens sqlline on your own configuration; README.md has a first one
        """);
  }

  private static void serve(Path config) throws InterruptedException {
    System.out.printf(
        """

        The sandbox is up. It has odbc.orders in SQLite, and an empty ch.events in ClickHouse.

          JDBC URL   jdbc:floe:%1$s
          Driver     io.floe.jdbc.FloeDriver, in floe-jdbc-driver/target/floe-jdbc-all.jar
          sqlline    bin/floe sql -c %1$s

        Try: INSERT INTO ch.events SELECT id, email, amount, created_at FROM odbc.orders;
        Ctrl-C stops it and removes its data.
        """,
        config);
    new CountDownLatch(1).await();
  }

  private static void stop(DemoDatabases databases) {
    try {
      databases.close();
    } catch (IOException e) {
      System.err.println("floe: could not clean up: " + e);
    }
  }
}
