package io.floe.sandbox.demo;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Runs a script, and prints each statement with its comments, its result and its warnings. */
final class Transcript {
  private static final Pattern COMMENT = Pattern.compile("(?m)^\\s*--.*");

  /** A statement ends with the first line that ends in a semicolon and is no comment. */
  private static final Pattern END = Pattern.compile("(?m)^(?!\\h*--).*;\\h*(--.*)?$|\\z");

  /** As many words as fit a line. */
  private static final Pattern LINE = Pattern.compile("(?m)((?:^ +)?\\S.{0,95}|\\S+)(?: +|$)");

  private Transcript() {}

  static void print(String script, Connection connection) throws SQLException {
    int start = 0;
    for (MatchResult end : END.matcher(script).results().toList()) {
      String sql = script.substring(start, end.end()).strip();
      start = end.end();
      if (!sql.isEmpty()) {
        System.out.println("\n" + sql);
        run(sql, connection);
      }
    }
  }

  private static void run(String sql, Connection connection) throws SQLException {
    String code = COMMENT.matcher(sql).replaceAll("").strip();
    if (code.isEmpty()) {
      return;
    }
    List<String> answer = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      boolean hasRows = statement.execute(sql);
      if (code.matches("(?is)EXPLAIN\\b.*")) {
        ResultSet plan = statement.getResultSet();
        while (plan.next()) {
          plan.getString(1).lines().map(Transcript::wrapped).forEach(answer::add);
        }
      } else if (hasRows) {
        answer.add(ResultText.of(statement.getResultSet()));
      } else if (code.matches("(?is)INSERT\\b.*")) {
        long rows = statement.getLargeUpdateCount();
        answer.add(rows + (rows == 1 ? " row" : " rows") + " accepted");
      }
      for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
        answer.add(wrapped("Warning: " + next.getMessage()));
      }
    }
    if (!answer.isEmpty()) {
      System.out.print("\n" + String.join("\n", answer).indent(4));
    }
  }

  private static String wrapped(String line) {
    return LINE.matcher(line)
        .results()
        .map(part -> part.group(1))
        .collect(joining("\n" + " ".repeat("Warning: ".length())));
  }
}
