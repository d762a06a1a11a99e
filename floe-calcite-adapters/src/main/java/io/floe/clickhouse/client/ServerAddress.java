package io.floe.clickhouse.client;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Cancellation;
import io.floe.error.FloeException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger keeps of a server, by which a later run finds it. It is stored, so no field is
 * renamed or removed.
 *
 * @param server its id; null where it is not on record
 * @param pinned whether other servers answer the same URL
 */
public record ServerAddress(String url, @Nullable String server, boolean pinned) {
  /**
   * The way to it by one of the connections or their nodes, under this URL or another. One of that
   * database comes first.
   */
  public Optional<ClickHouseServer> findAmong(
      List<ClickHouseServer> connections, String database, Cancellation cancellation) {
    List<ClickHouseServer> ways =
        connections.stream()
            .sorted(
                Comparator.comparing(
                    connection -> !connection.config().database().equals(database)))
            .flatMap(
                connection ->
                    Stream.concat(Stream.of(connection.anyServer()), connection.nodes().stream()))
            .toList();
    return ways.stream()
        .filter(way -> way.config().url().toString().equals(url))
        .findFirst()
        .map(way -> pinned ? way.pinnedTo(requireNonNull(server)) : way)
        .or(() -> ways.stream().flatMap(way -> sameServer(way, cancellation).stream()).findFirst());
  }

  private Optional<ClickHouseServer> sameServer(ClickHouseServer way, Cancellation cancellation) {
    if (server == null || server.equals(new UUID(0, 0).toString())) {
      return Optional.empty();
    }
    try {
      return way.everyServer(cancellation).stream()
          .filter(one -> server.equals(one.address(cancellation).server))
          .findFirst();
    } catch (FloeException down) {
      cancellation.check();
      return Optional.empty();
    }
  }
}
