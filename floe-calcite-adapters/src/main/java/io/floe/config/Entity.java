package io.floe.config;

import com.google.common.collect.Streams;
import io.floe.config.option.Options;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One configured entity: a target table with its data contract, and optionally the query that loads
 * it.
 *
 * @param options its severity, its ClickHouse settings and the like
 */
public record Entity(
    String name,
    Optional<Query> query,
    Sink sink,
    EntityRules rules,
    Optional<Watermark> watermark,
    Options options,
    Optional<Object> metadata) {
  /** The names of the connections that its load uses. */
  public List<String> connections() {
    return Streams.concat(
            query.map(Query::connection).stream(),
            Stream.of(sink.accepted().connection()),
            sink.rejectTable().map(Sink.Table::connection).stream())
        .toList();
  }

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
      Optional<PartitionSpec> partition,
      Optional<String> path) {}
}
