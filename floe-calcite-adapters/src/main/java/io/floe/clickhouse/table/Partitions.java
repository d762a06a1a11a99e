package io.floe.clickhouse.table;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * All of a table's partitions, or some of them.
 *
 * @param ids absent for all
 */
public record Partitions(Optional<Set<String>> ids) {
  public static final Partitions ALL = new Partitions(Optional.empty());
  public static final Partitions NONE = of(Set.of());

  public static Partitions of(Collection<String> ids) {
    return new Partitions(Optional.of(ImmutableSortedSet.copyOf(ids)));
  }

  /** The ids of the partitions in which a table has rows. */
  public static List<String> filledIn(
      ClickHouseServer server, TableName table, Cancellation cancellation) {
    return Lists.transform(
        server.query(
            "SELECT DISTINCT _partition_id FROM " + table.sql() + " ORDER BY 1 SETTINGS final = 0",
            cancellation),
        row -> row.get(0));
  }

  public boolean isAll() {
    return ids.isEmpty();
  }

  public boolean contains(String id) {
    return ids.map(some -> some.contains(id)).orElse(true);
  }

  /** A condition that picks their rows. */
  public String filter() {
    return ids.map(
            some ->
                some.isEmpty()
                    ? "0"
                    : some.stream()
                        .map(Sql::text)
                        .collect(joining(", ", "(_partition_id IN (", "))")))
        .orElse("1");
  }
}
