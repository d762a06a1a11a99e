import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Arrays;

/** Loads a batch and reads its rejects: {@code java -cp floe-jdbc-all.jar Main.java floe.yml}. */
final class Main {
  private Main() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:floe:" + arguments[0])) {
      createTarget(connection);
      load(connection, "a@example.com", null, "b@example.com", "a@example.com");
      printRejects(connection);
    }
  }

  private static void createTarget(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE signups
            (email String, joined Date) ENGINE = MergeTree ORDER BY email')
          """);
    }
  }

  /** A batch is one load. A rejected row counts 0; a load that is aborted or fails throws. */
  private static void load(Connection connection, String... emails) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO ch.signups VALUES (?, ?)")) {
      for (String email : emails) {
        insert.setString(1, email);
        insert.setObject(2, LocalDate.of(2025, 3, 3));
        insert.addBatch();
      }
      System.out.println("Accepted: " + Arrays.toString(insert.executeBatch()));
      if (insert.getWarnings() != null) {
        System.out.println("Warning: " + insert.getWarnings().getMessage());
      }
    }
  }

  private static void printRejects(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rejects =
            statement.executeQuery(
                """
                SELECT row_index, errors FROM floe.rejected
                WHERE run_id = (SELECT run_id FROM floe.last_run)
                """)) {
      while (rejects.next()) {
        System.out.println("Row " + rejects.getLong(1) + ": " + rejects.getString(2));
      }
    }
  }
}
