package io.floe.clickhouse.view;

import com.google.common.collect.Iterables;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.TargetTable;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the views' tables that are partitioned like the target: each of their partitions has its
 * rows from a single partition of the target, and so can be built anew from that one alone.
 */
public record AlignedPartitions(
    ClickHouseServer server, ViewGraph graph, Cancellation cancellation) {
  /** Just short of an hour, so that the moments which are tried fall on every minute of it. */
  private static final long STEP_SECONDS = 3599;

  /**
   * For each such table, the id of the partition that a row of the target goes to, as an
   * expression.
   */
  public Map<TableName, String> find() {
    ViewColumns columns = new ViewColumns(graph);
    Optional<List<String>> source = key(graph.root(), columns);
    Map<TableName, String> aligned = new LinkedHashMap<>();
    for (TargetTable table : graph.viewTables()) {
      key(table, columns)
          .filter(
              key ->
                  source.isPresent()
                      && source.get().stream()
                          .allMatch(part -> key.contains(part) || follows(part, key)))
          .map(key -> "partitionId(" + String.join(", ", key) + ")")
          // An aggregate is no function of one row, and fails here.
          .filter(
              id ->
                  server
                      .queryIfAllowed(
                          "SELECT 1 FROM %s WHERE 0 AND %s = ''"
                              .formatted(graph.root().name().sql(), id),
                          cancellation)
                      .isPresent())
          .ifPresent(id -> aligned.put(table.name(), id));
    }
    return aligned;
  }

  /** The parts of a table's partition key, over the root's columns. */
  private static Optional<List<String>> key(TargetTable table, ViewColumns columns) {
    List<String> parts = table.partitionKeyParts();
    List<String> traced =
        parts.stream().flatMap(part -> columns.overRoot(table.name(), part).stream()).toList();
    return Optional.of(traced).filter(all -> !all.isEmpty() && all.size() == parts.size());
  }

  /**
   * Whether a function of a date or a time follows from the parts of a key, as the month does from
   * the day. ClickHouse tries it over all the years of a DateTime, with the column's own zone.
   */
  private boolean follows(String function, List<String> key) {
    Set<String> names = SqlToken.namesIn(function);
    List<String> parts = key.stream().filter(part -> SqlToken.namesIn(part).equals(names)).toList();
    if (names.size() != 1 || parts.isEmpty()) {
      return false;
    }
    String column = Iterables.getOnlyElement(names);
    String type = ClickHouseTypes.ofValues(graph.root().typeOf(column));
    long step = type.contains("DateTime") ? STEP_SECONDS : Duration.ofDays(1).toSeconds();
    return type.matches("(Nullable\\()?Date.*")
        && server
            .queryIfAllowed(
                "SELECT uniqExact(tuple(%1$s)) = uniqExact(tuple(%1$s, %2$s)) FROM (SELECT CAST(toDateTime(number * %3$s, 'UTC'), %4$s) AS %5$s FROM numbers(%6$s))"
                    .formatted(
                        String.join(", ", parts),
                        function,
                        step,
                        Sql.text(type),
                        Sql.name(column),
                        0xFFFF_FFFFL / step),
                cancellation)
            .equals(Optional.of(List.of(List.of("1"))));
  }
}
