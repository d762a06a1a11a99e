package io.floe.jar;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;

/**
 * An application that uses only the JDK. Its arguments are a URL, a load, and maybe a jar that is
 * to have a class loader of its own.
 */
final class HostProgram {
  private HostProgram() {}

  public static void main(String[] arguments) throws Exception {
    try (Connection connection =
            arguments.length > 2
                ? isolated(arguments[0], Path.of(arguments[2]))
                : DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement()) {
      System.out.println(statement.executeLargeUpdate(arguments[1]));
      System.out.println(statement.executeLargeUpdate(arguments[1]));
      print(
          statement,
          "SELECT CAST(max(e.created_at) AS VARCHAR) || '|' || CAST(sum(e.amount) AS VARCHAR) FROM ch.events e JOIN lite.orders o ON o.email = e.email");
      print(
          statement,
          "SELECT JSON_VALUE(errors, '$[0].rule') FROM floe.rejected ORDER BY rejected_at, row_index");
      int columns = 0;
      for (ResultSet listed = connection.getMetaData().getColumns(null, "ch", "events", "%");
          listed.next(); ) {
        columns++;
      }
      System.out.println(
          columns
              + " columns, version "
              + connection.getMetaData().getDriverVersion().matches("\\d+\\.\\d+\\.\\d+"));
      try {
        statement.execute("SELECT nope FROM ch.events");
      } catch (SQLException e) {
        System.out.println(
            e.getMessage().contains("'nope' not found") ? "FLOE-" + e.getErrorCode() : e);
      }
    }
  }

  /** As DBeaver does it: the loader is the thread's own only while it connects. */
  private static Connection isolated(String url, Path jar) throws Exception {
    ClassLoader loader =
        new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    List<Driver> drivers =
        ServiceLoader.load(Driver.class, loader).stream().map(ServiceLoader.Provider::get).toList();
    if (drivers.size() != 1) {
      throw new IllegalStateException("The jar registers " + drivers);
    }
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      return drivers.get(0).connect(url, new Properties());
    } finally {
      Thread.currentThread().setContextClassLoader(context);
    }
  }

  private static void print(Statement statement, String query) throws SQLException {
    try (ResultSet row = statement.executeQuery(query)) {
      System.out.println(row.next() ? row.getString(1) : "no row");
    }
  }
}
