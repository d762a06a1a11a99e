package io.floe.testing;

import java.util.Arrays;

/**
 * The databases that tests read. A connection's name ends in that of its database, after {@code
 * jdbc_} for that kind of connection or {@code isolated_} for a driver in a child process, and
 * {@code generic_} for that profile.
 */
public enum SourceDatabase {
  POSTGRES("pg"),
  MARIADB("maria"),
  MYSQL("mysql"),
  SQLITE("lite");

  private final String suffix;

  SourceDatabase(String suffix) {
    this.suffix = suffix;
  }

  /** Throws for any other name, so that a mistyped one never tests another database. */
  public static SourceDatabase of(String connection) {
    String name = connection.replaceFirst("^(jdbc_|isolated_)?(generic_)?", "");
    return Arrays.stream(values())
        .filter(database -> database.suffix.equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(connection + " names no database"));
  }

  public static boolean isMySqlOrMariaDb(String connection) {
    return of(connection) == MYSQL || of(connection) == MARIADB;
  }
}
