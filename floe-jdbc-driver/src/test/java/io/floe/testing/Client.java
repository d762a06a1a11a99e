package io.floe.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.Iterables;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A JDBC connection, used the way the tests need it. */
public record Client(Connection connection) {
  /** A statement's update count and the messages of its warnings. */
  public record Update(long count, List<String> warnings) {}

  public Update update(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return new Update(statement.executeLargeUpdate(sql), messages(statement.getWarnings()));
    }
  }

  /** Each row as its strings, with "|" between them. */
  public List<String> rows(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  public String row(String sql) throws SQLException {
    return Iterables.getOnlyElement(rows(sql));
  }

  public String plan(String sql) throws SQLException {
    return String.join("\n", rows("EXPLAIN PLAN FOR " + sql));
  }

  /** The statement must fail with that code, also if only while its rows are read. */
  public SQLException refuses(int code, String sql) {
    return refusal(
        code,
        () -> {
          try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
              rows(statement.getResultSet());
            }
          }
        });
  }

  public static SQLException refusal(int code, ThrowingCallable call) {
    SQLException error = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) error)
        .hasMessageStartingWith("FLOE-" + code + ": ")
        .hasNoSuppressedExceptions();
    assertThat(error.getErrorCode()).isEqualTo(code);
    assertThat(error.getSQLState()).hasSize(5);
    return error;
  }

  /** The message of {@link #refuses}. */
  public String error(int code, String sql) {
    return refuses(code, sql).getMessage();
  }

  public static List<String> rows(ResultSet results) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (results.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
        row.add(results.getString(column));
      }
      rows.add(row.toString());
    }
    return rows;
  }

  public static List<String> messages(SQLWarning first) {
    return Stream.iterate(first, Objects::nonNull, SQLWarning::getNextWarning)
        .map(SQLWarning::getMessage)
        .toList();
  }
}
