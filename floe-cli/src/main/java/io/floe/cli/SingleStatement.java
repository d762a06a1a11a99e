package io.floe.cli;

import io.floe.cli.output.Notice;
import io.floe.cli.output.NumberFormats;
import io.floe.cli.output.ResultTable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Runs the statement of {@code floe sql -e}. It does without sqlline, which splits and trims the
 * text by its own idea of SQL, and writes to the home folder.
 */
record SingleStatement(ConfigOption config, String sql) {
  void run() throws SQLException {
    StopSignals signals = StopSignals.install();
    try (Connection connection = config.connect();
        Statement statement = connection.createStatement()) {
      Notice.warn(connection.getWarnings());
      signals.forwardTo(statement);
      try {
        show(statement, statement.execute(sql));
      } finally {
        Notice.warn(statement.getWarnings());
      }
    }
  }

  private static void show(Statement statement, boolean hasRows) throws SQLException {
    if (hasRows) {
      try (ResultSet rows = statement.getResultSet()) {
        ResultTable.print(rows, System.out);
      }
    } else {
      System.out.println(
          NumberFormats.count(statement.getLargeUpdateCount(), "row", "rows") + " affected");
    }
  }
}
