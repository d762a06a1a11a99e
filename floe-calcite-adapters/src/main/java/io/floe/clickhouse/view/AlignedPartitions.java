package io.floe.clickhouse.view;

import com.google.common.collect.Maps;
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
import java.util.stream.Stream;

/**
 * Finds the views' tables that are partitioned like the target: each of their partitions has its
 * rows from a single partition of the target, and so can be built anew from that one alone.
 */
public record AlignedPartitions(
    ClickHouseServer server, ViewGraph graph, Cancellation cancellation) {
  /** Just short of an hour, so that the moments which are tried fall on every minute of it. */
  private static final long STEP_SECONDS = 3599;

  /**
   * For each such table, the target's partition key as a list of expressions of that table's own
   * columns.
   */
  public Map<TableName, String> find() {
    List<String> source = graph.root().partitionKeyParts();
    Map<TableName, String> aligned = new LinkedHashMap<>();
    for (TargetTable table : graph.viewTables()) {
      List<String> parts = source.stream().flatMap(part -> over(table, part).stream()).toList();
      if (!source.isEmpty() && parts.size() == source.size()) {
        aligned.put(table.name(), String.join(", ", parts));
      }
    }
    return aligned;
  }

  /**
   * A part of the target's key as an expression of that table's columns, if that table's own key
   * decides it.
   */
  private Optional<String> over(TargetTable table, String part) {
    ViewColumns columns = new ViewColumns(graph);
    Optional<String> wanted = columns.overRoot(graph.root().name(), part);
    Map<String, String> key = new LinkedHashMap<>();
    table
        .partitionKeyParts()
        .forEach(
            own -> columns.overRoot(table.name(), own).ifPresent(traced -> key.put(own, traced)));
    Optional<String> same =
        key.keySet().stream()
            .filter(own -> wanted.equals(Optional.ofNullable(key.get(own))))
            .findFirst();
    Set<String> names = SqlToken.namesIn(part);
    if (same.isPresent() || wanted.isEmpty() || names.size() != 1) {
      return same;
    }
    // Else it must be a function of a date or a time, as the month is of the day.
    String column = names.iterator().next();
    String type = ClickHouseTypes.ofValues(graph.root().typeOf(column));
    Map<String, String> alike =
        Maps.filterValues(key, traced -> SqlToken.namesIn(traced).equals(names));
    if (!type.matches("(Nullable\\()?Date.*")
        || alike.isEmpty()
        || !alwaysHolds(
            "uniqExact(tuple(%1$s)) = uniqExact(tuple(%1$s, %2$s))"
                .formatted(String.join(", ", alike.values()), part),
            column,
            type)) {
      return Optional.empty();
    }
    Stream<String> ofItsColumns =
        alike.keySet().stream()
            .flatMap(own -> SqlToken.namesIn(own).stream())
            .flatMap(
                own ->
                    ViewColumns.substitute(
                        part,
                        any -> Optional.of("CAST(" + Sql.name(own) + ", " + Sql.text(type) + ")"))
                        .stream());
    return Stream.concat(alike.keySet().stream(), ofItsColumns)
        .filter(
            own ->
                columns
                    .overRoot(table.name(), own)
                    .filter(
                        traced ->
                            alwaysHolds(
                                "min(toString(%s) = toString(%s))".formatted(traced, part),
                                column,
                                type))
                    .isPresent())
        .findFirst();
  }

  /**
   * Has ClickHouse compute an aggregate over all the years of a DateTime, in the column's own zone.
   * One that it refuses, as with an aggregate inside, does not hold.
   */
  private boolean alwaysHolds(String aggregate, String column, String type) {
    long step = type.contains("DateTime") ? STEP_SECONDS : Duration.ofDays(1).toSeconds();
    // The first and the last year are left out, since the start of a week there is out of range.
    long first = Duration.ofDays(400).toSeconds() / step;
    return server
        .queryIfAllowed(
            "SELECT %s FROM (SELECT CAST(toDateTime(number * %s, 'UTC'), %s) AS %s FROM numbers(%s, %s))"
                .formatted(
                    aggregate,
                    step,
                    Sql.text(type),
                    Sql.name(column),
                    first,
                    0xFFFF_FFFFL / step - 2 * first),
            cancellation)
        .equals(Optional.of(List.of(List.of("1"))));
  }
}
