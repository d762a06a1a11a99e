package io.floe.clickhouse.client;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Cancellation;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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
   * The first usable way to it by one of the connections or their nodes, under this URL or another.
   */
  public Optional<ClickHouseServer> findAmong(
      List<ClickHouseServer> connections,
      Predicate<ClickHouseServer> isUsable,
      Cancellation cancellation) {
    Map<Boolean, List<ClickHouseServer>> byUrl =
        connections.stream()
            .flatMap(
                connection ->
                    Stream.concat(Stream.of(connection.anyServer()), connection.nodes().stream()))
            .collect(Collectors.partitioningBy(way -> way.config().url().toString().equals(url)));
    return requireNonNull(byUrl.get(true)).stream()
        .map(way -> pinned ? way.pinnedTo(requireNonNull(server)) : way)
        .filter(isUsable)
        .findFirst()
        .or(
            () ->
                requireNonNull(byUrl.get(false)).stream()
                    .flatMap(way -> sameServer(way, cancellation).stream())
                    .filter(isUsable)
                    .findFirst());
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
