package io.floe.config;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * The contract of one target table.
 *
 * @param options its severity, its ClickHouse settings and the like
 */
public record Entity(
    String name,
    Optional<Query> query,
    Sink sink,
    Rules rules,
    Optional<Watermark> watermark,
    Options options,
    Optional<Object> metadata) {
  /**
   * An entity's own SELECT, in its source's dialect.
   *
   * @param sql throws if a variable in it is not set
   * @param path what reports call the source, if the file says
   */
  public record Query(
      ConnectionConfig.Kind format,
      String connection,
      Supplier<String> sql,
      Optional<Integer> fetchSize,
      Optional<Partition> partition,
      Optional<String> path) {}
}
