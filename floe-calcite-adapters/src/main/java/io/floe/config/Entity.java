package io.floe.config;

import java.util.Optional;

/** The contract of one target table. */
public record Entity(String name, Target target, Severity severity, Schema schema) {
  /**
   * A ClickHouse table as the file names it.
   *
   * @param database absent for the connection's own
   */
  public record Target(
      String connection, Optional<String> database, String table, Options settings) {}
}
