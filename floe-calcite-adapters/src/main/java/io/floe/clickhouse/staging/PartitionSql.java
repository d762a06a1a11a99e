package io.floe.clickhouse.staging;

import com.google.common.collect.Lists;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Writes the statements that work on a table's partitions. */
public final class PartitionSql {
  /** So many stay below a server's limits on the size of a statement. */
  private static final int PER_STATEMENT = 500;

  private PartitionSql() {}

  public static String attachAll(TableName table, TableName source) {
    return "ALTER TABLE " + table.sql() + " ATTACH PARTITION ALL FROM " + source.sql();
  }

  public static List<String> attach(TableName table, TableName source, List<String> ids) {
    return alter(table, ids, some -> Lists.transform(some, id -> attaching(id, source)));
  }

  public static List<String> replace(TableName table, TableName source, List<String> ids) {
    return alter(
        table,
        ids,
        some ->
            Lists.transform(
                some, id -> "REPLACE PARTITION ID " + Sql.text(id) + " FROM " + source.sql()));
  }

  /**
   * The same by DROP and ATTACH, between which a reader finds a partition empty. The first ATTACH
   * is undone at once. It is there to fail the statement if the source has lost its name.
   */
  public static List<String> dropAndAttach(TableName table, TableName source, List<String> ids) {
    return alter(
        table,
        ids,
        some ->
            Stream.concat(
                    Stream.of(attaching(some.get(0), source)),
                    some.stream()
                        .flatMap(
                            id ->
                                Stream.of(
                                    "DROP PARTITION ID " + Sql.text(id), attaching(id, source))))
                .toList());
  }

  public static List<String> dropParts(TableName table, List<String> names) {
    return alter(
        table, names, some -> Lists.transform(some, name -> "DROP PART " + Sql.text(name)));
  }

  private static String attaching(String id, TableName source) {
    return "ATTACH PARTITION ID " + Sql.text(id) + " FROM " + source.sql();
  }

  private static List<String> alter(
      TableName table, List<String> items, UnaryOperator<List<String>> clauses) {
    return Lists.partition(items, PER_STATEMENT).stream()
        .map(some -> "ALTER TABLE " + table.sql() + " " + String.join(", ", clauses.apply(some)))
        .toList();
  }
}
