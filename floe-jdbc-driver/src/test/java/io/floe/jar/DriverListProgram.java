package io.floe.jar;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Runs a query, and prints its value and then the drivers that are registered. */
final class DriverListProgram {
  private DriverListProgram() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        ResultSet row = connection.createStatement().executeQuery(arguments[1])) {
      System.out.println(row.next() ? row.getString(1) : "no row");
    }
    DriverManager.drivers().forEach(driver -> System.out.println(driver.getClass().getName()));
  }
}
