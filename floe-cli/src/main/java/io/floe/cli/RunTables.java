package io.floe.cli;

import io.floe.cli.output.EntityRun;
import io.floe.cli.output.Violation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** Reads one run from the {@code floe} tables. The filter on its id keeps other runs unopened. */
record RunTables(Connection connection, String runId) {
  private interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  List<EntityRun> started() throws SQLException {
    return query("SELECT * FROM floe.runs WHERE run_id = ?", EntityRun::read, runId);
  }

  /** Known even if the run could not be stored, and never another run of the same id. */
  List<EntityRun> lastRun() throws SQLException {
    return query("SELECT * FROM floe.last_run", EntityRun::read);
  }

  List<Violation> violations() throws SQLException {
    return query("SELECT * FROM floe.violations WHERE run_id = ?", Violation::read, runId);
  }

  /** Each entity's latest load that reached its target, in any run. */
  static List<EntityRun> lastPublished(Connection connection) throws SQLException {
    Map<String, EntityRun> latest = new HashMap<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT * FROM floe.runs WHERE target_state = 'published' AND NOT dry_run")) {
      while (rows.next()) {
        EntityRun run = EntityRun.read(rows);
        latest.merge(
            run.entity(), run, BinaryOperator.maxBy(Comparator.comparing(EntityRun::finishedAt)));
      }
    }
    return List.copyOf(latest.values());
  }

  private <T> List<T> query(String sql, RowReader<T> reader, String... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int index = 0; index < parameters.length; index++) {
        statement.setString(index + 1, parameters[index]);
      }
      List<T> found = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          found.add(reader.read(rows));
        }
      }
      return List.copyOf(found);
    }
  }
}
