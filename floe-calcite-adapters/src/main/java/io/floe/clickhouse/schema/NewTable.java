package io.floe.clickhouse.schema;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import io.floe.clickhouse.table.TypeName;
import io.floe.config.sync.TableDesign;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Describes a table that a load is to create. */
public final class NewTable {
  private static final String PLAIN = "MergeTree";

  private NewTable() {}

  /**
   * The table with those columns.
   *
   * @param absent as {@link TargetTable#absent} gives it
   * @param order the columns to sort it by, unless the design says
   */
  public static TargetTable of(
      TargetTable absent,
      List<WantedColumn> columns,
      List<String> order,
      TableDesign design,
      String comment) {
    String engine = design.engine().orElse(PLAIN).strip();
    String sortingKey = design.orderBy().map(NewTable::bare).orElse(Sql.names(order));
    String partitionKey =
        design.partitionBy().map(NewTable::bare).map(NewTable::enclosed).orElse("");
    Set<String> sorted = SqlToken.namesIn(sortingKey);
    Set<String> partitioned = SqlToken.namesIn(partitionKey);
    // ClickHouse takes no NULL for a version or a time of expiry.
    Set<String> required =
        SqlToken.namesIn(
            engine
                + " "
                + design
                    .ttl()
                    .filter(ttl -> !ttl.matches("(?is).*(ifNull|coalesce|assumeNotNull).*"))
                    .orElse(""));
    List<TargetTable.Field> fields =
        columns.stream()
            .map(
                column ->
                    column
                        .as(column.type(), column.nullable() && !required.contains(column.name()))
                        .field(sorted.contains(column.name()), partitioned.contains(column.name())))
            .toList();
    boolean hasNullableKey =
        fields.stream()
            .anyMatch(
                field ->
                    (field.inSortingKey() || field.inPartitionKey())
                        && TypeName.parse(field.type()).isNullable());
    String clause =
        engine
            + (partitionKey.isEmpty() ? "" : " PARTITION BY " + partitionKey)
            + " ORDER BY "
            + (sortingKey.isEmpty() ? "tuple()" : enclosed(sortingKey))
            + design.ttl().map(ttl -> " TTL " + ttl).orElse("")
            + (hasNullableKey ? " SETTINGS allow_nullable_key = 1" : "");
    TableEngine parsed = new TableEngine(SqlToken.of(engine).get(0).text(), clause, sortingKey);
    return new TargetTable(
        absent.name(),
        absent.uuid(),
        absent.databaseUuid(),
        parsed,
        new Topology(parsed.topology(), absent.topology().databaseEngine(), List.of()),
        fields,
        partitionKey,
        "CREATE TABLE %s (%s) ENGINE = %s%s"
            .formatted(
                absent.name().sql(),
                fields.stream().map(NewTable::element).collect(joining(", ")),
                clause,
                comment.isEmpty() ? "" : " COMMENT " + Sql.text(comment)),
        comment,
        absent.types(),
        Optional.of(new TargetTable.Change(Optional.empty())));
  }

  /**
   * A table beside that one, for the values of some of its columns. It has none of its rules, and
   * folds no rows.
   */
  public static TargetTable holding(TargetTable table, List<String> columns) {
    return of(
        table,
        Lists.transform(columns, name -> WantedColumn.own(name, table.typeOf(name), false)),
        List.of(),
        TableDesign.DEFAULT,
        "");
  }

  /** A column's part of a definition. */
  static String element(TargetTable.Field field) {
    return Sql.name(field.name())
        + " "
        + field.type()
        + (field.comment().isEmpty() ? "" : " COMMENT " + Sql.text(field.comment()));
  }

  private static String enclosed(String key) {
    return SqlToken.split(key).size() > 1 ? "(" + key + ")" : key;
  }

  /** A key's expressions, without parentheses around them all. */
  private static String bare(String key) {
    List<String> outermost =
        SqlToken.of(key).stream().filter(token -> token.depth() == 0).map(SqlToken::text).toList();
    return outermost.equals(List.of("(", ")")) || outermost.equals(List.of("tuple", "(", ")"))
        ? String.join(", ", SqlToken.arguments(key))
        : key.strip();
  }
}
