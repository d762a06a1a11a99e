package io.floe.config.sync;

import java.util.Optional;

/**
 * The clauses of a table that the driver is to create, in ClickHouse's own SQL. It chooses those
 * that are absent.
 */
public record TableDesign(
    Optional<String> engine,
    Optional<String> orderBy,
    Optional<String> partitionBy,
    Optional<String> ttl) {
  public static final TableDesign DEFAULT =
      new TableDesign(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
}
