package io.floe.cli.output;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code floe.violations}.
 *
 * @param column null for a check
 */
public record Violation(
    String entity, String rule, @Nullable String column, String severity, long count) {
  public static Violation read(ResultSet row) throws SQLException {
    return new Violation(
        row.getString("entity"),
        row.getString("rule_name"),
        row.getString("column_name"),
        row.getString("severity"),
        row.getLong("violations"));
  }
}
