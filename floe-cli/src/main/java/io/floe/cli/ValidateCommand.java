package io.floe.cli;

import io.floe.cli.output.ExitCodes;
import io.floe.cli.output.Notice;
import io.floe.cli.output.NumberFormats;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Checks a configuration, and on request the databases that it names. */
@Command(name = "validate", description = "Checks a configuration, and loads nothing.")
final class ValidateCommand implements Callable<Integer> {
  /** Only a warning to the driver, which can still load the other entities. */
  private static final int CHECK_CANNOT_RUN = 9016;

  @Mixin ConfigOption config = new ConfigOption();

  @Option(
      names = "--connect",
      description =
          "Also tries every connection and entity, and exits 1 if a load could not start.")
  boolean connect;

  @Override
  public Integer call() throws SQLException {
    try (Connection connection = config.connect()) {
      Notice.warn(connection.getWarnings());
      if (Stream.iterate(connection.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
          .anyMatch(warning -> warning.getErrorCode() == CHECK_CANNOT_RUN)) {
        System.err.println(config.file() + " is not valid.");
        return ExitCodes.FAILED;
      }
      describe(connection);
      if (!connect) {
        System.out.println(
            "No database was opened. To try each connection and its variables, add --connect.");
        return ExitCodes.OK;
      }
      try (Statement statement = connection.createStatement()) {
        Diagnosis diagnosis = Diagnosis.read(statement.executeQuery("CALL floe.diagnose()"));
        Notice.warn(statement.getWarnings());
        System.out.print("\n" + diagnosis.text());
        return diagnosis.failures() == 0 ? ExitCodes.OK : ExitCodes.FAILED;
      }
    }
  }

  /** The driver answers all of these from the file alone. */
  private void describe(Connection connection) throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    List<String> connections = names(metadata.getSchemas(), "TABLE_SCHEM");
    connections.removeAll(List.of("floe", "src"));
    List<String> entities = names(metadata.getTables(null, "src", null, null), "TABLE_NAME");
    System.out.println(config.file() + " is valid.");
    System.out.println(listing(connections, "connection", "connections"));
    System.out.println(
        listing(
            entities, "entity with a query for floe run", "entities with a query for floe run"));
    // Each mirror sets a severity.
    try (Statement statement = connection.createStatement()) {
      List<String> mirrors =
          names(
              statement.executeQuery(
                  "SELECT DISTINCT SUBSTRING(origin FROM 8) AS mirror FROM floe.settings WHERE origin LIKE 'mirror %'"),
              "mirror");
      if (!mirrors.isEmpty()) {
        System.out.println(listing(mirrors, "mirror", "mirrors"));
      }
    }
  }

  private static List<String> names(ResultSet rows, String column) throws SQLException {
    try (rows) {
      List<String> names = new ArrayList<>();
      while (rows.next()) {
        names.add(rows.getString(column));
      }
      return names;
    }
  }

  private static String listing(List<String> names, String one, String many) {
    return "  "
        + NumberFormats.count(names.size(), one, many)
        + (names.isEmpty() ? "" : ": " + String.join(", ", names));
  }
}
