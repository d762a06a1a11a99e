package io.floe.cli;

import static java.util.stream.Collectors.joining;

import io.floe.cli.output.NumberFormats;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rows of {@code CALL floe.diagnose()}. */
record Diagnosis(List<Finding> findings) {
  private static final int INDENT = "FAILED  ".length();

  /** A remedy for a subject that is ok is advice. */
  record Finding(String subject, boolean ok, String detail, Optional<String> remedy) {
    /** Not as a table's row: a database's own message is too long for a column. */
    String text() {
      return (ok ? "ok      " : "FAILED  ")
          + subject
          + "\n"
          + detail.indent(INDENT)
          + remedy.map(text -> ((ok ? "Advice: " : "Remedy: ") + text).indent(INDENT)).orElse("");
    }
  }

  static Diagnosis read(ResultSet rows) throws SQLException {
    List<Finding> findings = new ArrayList<>();
    while (rows.next()) {
      findings.add(
          new Finding(
              rows.getString("subject"),
              rows.getBoolean("ok"),
              rows.getString("detail"),
              Optional.ofNullable(rows.getString("remedy"))));
    }
    return new Diagnosis(List.copyOf(findings));
  }

  long failures() {
    return findings.stream().filter(finding -> !finding.ok).count();
  }

  String text() {
    String checks = NumberFormats.count(findings.size(), "check", "checks");
    return findings.stream().map(Finding::text).collect(joining())
        + "\n"
        + (failures() == 0 ? checks + " passed.\n" : failures() + " of " + checks + " failed.\n");
  }
}
