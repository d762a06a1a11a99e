package io.floe.clickhouse.view;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.table.TargetTable;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How long a table, or a table and those of its views, remember the tokens of their inserts.
 *
 * @param parts the number of recent parts; with zero, tokens are ignored
 * @param time absent if only their number counts
 * @param survivesCrash whether a token and its rows are stored in one step
 */
public record Deduplication(long parts, Optional<Duration> time, boolean survivesCrash) {
  private static final Deduplication NONE = new Deduplication(0, Optional.empty(), false);
  private static final String PLAIN = "non_replicated_deduplication_window";
  private static final String REPLICATED = "replicated_deduplication_window";
  private static final String SECONDS = "replicated_deduplication_window_seconds";

  /** The lowest defaults of any release, for a user who may not read the server's own. */
  private static final Map<String, String> LOWEST_DEFAULTS =
      Map.of(PLAIN, "0", REPLICATED, "100", SECONDS, "3600");

  public static Deduplication of(
      ClickHouseServer server, TargetTable table, Cancellation cancellation) {
    return of(table, defaults(server, cancellation));
  }

  /** The least of all the tables. What cannot be seen counts as none. */
  public static Deduplication of(
      ClickHouseServer server, ViewGraph graph, Cancellation cancellation) {
    Map<String, String> defaults = defaults(server, cancellation);
    return graph.hidden().isEmpty()
        ? graph.tables().stream()
            .map(table -> of(table, defaults))
            .reduce(Deduplication::least)
            .orElseThrow()
        : NONE;
  }

  private static Deduplication of(TargetTable table, Map<String, String> defaults) {
    if (!table.engine().isMergeTree()) {
      return NONE;
    }
    Map<String, String> settings = new HashMap<>(defaults);
    settings.putAll(table.engine().settings());
    Function<String, Long> number =
        name ->
            (long)
                Double.parseDouble(
                    CharMatcher.is('\'').trimFrom(requireNonNull(settings.get(name))));
    return table.kind().isReplicated()
        ? new Deduplication(
            number.apply(REPLICATED), Optional.of(Duration.ofSeconds(number.apply(SECONDS))), true)
        : new Deduplication(number.apply(PLAIN), Optional.empty(), false);
  }

  private Deduplication least(Deduplication other) {
    return new Deduplication(
        Math.min(parts, other.parts),
        Stream.concat(time.stream(), other.time.stream()).min(Comparator.naturalOrder()),
        survivesCrash && other.survivesCrash);
  }

  private static Map<String, String> defaults(ClickHouseServer server, Cancellation cancellation) {
    Map<String, String> defaults = new HashMap<>(LOWEST_DEFAULTS);
    server
        .queryIfAllowed(
            "SELECT name, value FROM system.merge_tree_settings WHERE name LIKE '%replicated_deduplication_window%'",
            cancellation)
        .ifPresent(rows -> rows.forEach(row -> defaults.put(row.get(0), row.get(1))));
    return defaults;
  }
}
