package io.floe.jar;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Joiner;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/** {@link HostProgram}, in an application that uses its own versions of the driver's libraries. */
final class NeighbourProgram {
  private NeighbourProgram() {}

  public static void main(String[] arguments) throws Exception {
    Map<String, String> environment = System.getenv();
    try (Connection calcite = DriverManager.getConnection("jdbc:calcite:");
        Connection clickHouse =
            DriverManager.getConnection(
                "jdbc:clickhouse:"
                    + environment.get("CH_URL")
                    + "?database="
                    + environment.get("CH_DATABASE"),
                environment.get("CH_USER"),
                environment.get("CH_PASSWORD"))) {
      HostProgram.main(arguments);

      print(
          "Calcite",
          calcite.getClass(),
          answer(calcite, "SELECT sum(n) FROM (VALUES (1), (2)) AS t (n)"));
      print(
          "clickhouse-jdbc",
          clickHouse.getClass(),
          answer(clickHouse, "SELECT count() FROM events"));
      print("Jackson", ObjectMapper.class, new ObjectMapper().writeValueAsString(List.of(1, 2)));
      print("Guava", Joiner.class, Joiner.on('+').join(1, 2));
    }
  }

  private static String answer(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      return row.next() ? row.getString(1) : "no row";
    }
  }

  /** A jar's folder in a Maven repository is named after its version. */
  private static void print(String library, Class<?> used, String answer)
      throws URISyntaxException {
    Path jar = Path.of(used.getProtectionDomain().getCodeSource().getLocation().toURI());
    System.out.println(library + " " + jar.getParent().getFileName() + ": " + answer);
  }
}
