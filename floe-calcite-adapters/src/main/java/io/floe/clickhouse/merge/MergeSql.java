package io.floe.clickhouse.merge;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.CopySettings;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.MergeOptions;
import io.floe.config.WriteMode;
import io.floe.type.CellText;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The statements by which ClickHouse merges staged rows with a target's. No row comes to the JVM.
 */
public final class MergeSql {
  /** NULL equals NULL in IN, and a join or a read means what the statement says. */
  private static final Map<String, String> PINNED =
      Map.of("transform_null_in", "1", "join_use_nulls", "0", "final", "0");

  private final WriteRequest request;
  private final Cancellation cancellation;
  private final MergeOptions options;
  private final long stagedRows;
  private final String staged;
  private final String old;
  private final String key;

  public MergeSql(
      WriteRequest request, TableName staged, long stagedRows, Cancellation cancellation) {
    this.request = request;
    this.cancellation = cancellation;
    this.options = request.merge();
    this.stagedRows = stagedRows;
    this.staged = staged.sql();
    this.old = readable(request.target());
    this.key = comparable(request.key());
  }

  /** The target as its readers see it. */
  public static String readable(TargetTable table) {
    return table.name().sql() + (table.engine().isReplacing() ? " FINAL" : "");
  }

  public static Map<String, Long> scd1Counts(long before, long rows, long updated) {
    return ImmutableMap.of(
        "inserted_count",
        rows - updated,
        "updated_count",
        updated,
        "target_rows_before",
        before,
        "target_rows_after",
        before + rows - updated);
  }

  public Map<String, Long> counts() {
    long before = count("SELECT count() FROM " + old);
    if (request.mode() == WriteMode.MERGE_SCD1) {
      return scd1Counts(
          before,
          stagedRows,
          count("SELECT uniqExact((%s)) FROM %s WHERE %s".formatted(key, old, keyIn(staged))));
    }
    long inserted = count("SELECT count() FROM " + newVersions());
    long closed = count("SELECT count() FROM %s WHERE %s".formatted(old, isClosed()));
    return ImmutableMap.of(
        "inserted_count",
        inserted,
        "updated_count",
        closed,
        "closed_count",
        closed,
        "unchanged_count",
        stagedRows - inserted,
        "target_rows_before",
        before,
        "target_rows_after",
        before + inserted);
  }

  /** The ids of the partitions that hold a row which the merge replaces or closes. */
  public List<String> touchedPartitions() {
    String changes = request.mode() == WriteMode.MERGE_SCD1 ? keyIn(staged) : isClosed();
    return Lists.transform(
        request
            .server()
            .retrying(
                cancellation,
                () ->
                    run(
                        "SELECT DISTINCT _partition_id FROM %s WHERE %s"
                            .formatted(request.target().name().sql(), changes))),
        row -> row.get(0));
  }

  /**
   * Fills an empty table with the new rows, and with those of the touched partitions that stay.
   * Each statement is sent once. The moment is the one at which versions begin and end.
   */
  public void rebuild(TableName next, Partitions touched, Instant moment) {
    statements(next, touched, moment).forEach(this::run);
  }

  /** Adds the rows of partitions that had none to change, and get new ones. */
  public void carryOver(TableName next, Partitions untouched) {
    run(copy(next, request.target().stored(), Map.of(), rowsOf(request.target(), untouched, "1")));
  }

  /**
   * What follows FROM in a query of those rows of those partitions, as the table's merges would
   * leave them.
   */
  public static String rowsOf(TargetTable table, Partitions partitions, String condition) {
    boolean keepsApart = table.engine().isReplacing() && !partitions.isAll();
    return "%s WHERE %s AND %s%s"
        .formatted(
            readable(table),
            partitions.filter(),
            condition,
            keepsApart ? " SETTINGS do_not_merge_across_partitions_select_final = 1" : "");
  }

  private List<String> statements(TableName next, Partitions touched, Instant moment) {
    List<String> stored = request.target().stored();
    List<String> writable = request.target().writable();
    if (request.mode() == WriteMode.MERGE_SCD1) {
      return List.of(
          copy(next, stored, Map.of(), rowsOf(request.target(), touched, "NOT " + keyIn(staged))),
          options.ignored().isEmpty()
              ? copy(next, stored, Map.of(), staged)
              : keepingIgnored(next, writable));
    }
    String now =
        "toDateTime64(%s, 6, 'UTC')"
            .formatted(
                Sql.text(
                    CellText.of(
                        LocalDateTime.ofInstant(
                            moment.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC))));
    String flag = options.currentFlag();
    String end = options.validTo();
    Map<String, String> closing = Map.of(flag, ifClosed("false", flag), end, ifClosed(now, end));
    Map<String, String> opening = Map.of(flag, "true", options.validFrom(), now, end, "NULL");
    // One read of the target, so that a merge in the background cannot come between two halves.
    return List.of(
        copy(next, stored, closing, rowsOf(request.target(), touched, "1")),
        copy(next, writable, opening, newVersions()));
  }

  private String keepingIgnored(TableName next, List<String> columns) {
    String kept =
        "(SELECT %s, %s, 1 AS __floe_matched FROM %s WHERE %s LIMIT 1 BY %s)"
            .formatted(
                Sql.names(request.key()), Sql.names(options.ignored()), old, keyIn(staged), key);
    String equal =
        request.key().stream()
            .map(column -> comparable("s.", column) + " = " + comparable("t.", column))
            .collect(joining(" AND "));
    return copy(
        next,
        columns,
        Maps.toMap(
            columns,
            column ->
                (options.ignored().contains(column)
                        ? "if(t.__floe_matched, t.%1$s, s.%1$s)"
                        : "s.%s")
                    .formatted(Sql.name(column))),
        "%s AS s LEFT JOIN %s AS t ON %s".formatted(staged, kept, equal));
  }

  /** The staged rows that have no equal among the current ones. */
  private String newVersions() {
    List<String> compared =
        options.compared().isEmpty()
            ? request.columnNames().stream()
                .filter(
                    column ->
                        !request.key().contains(column) && !options.ignored().contains(column))
                .toList()
            : options.compared();
    String row = comparable(Stream.concat(request.key().stream(), compared.stream()).toList());
    return "(SELECT * FROM %s WHERE (%s) NOT IN (SELECT %2$s FROM %s WHERE %s AND %s))"
        .formatted(staged, row, old, isCurrent(), keyIn(staged));
  }

  private String isCurrent() {
    return "ifNull(" + Sql.name(options.currentFlag()) + " != 0, false)";
  }

  private String isClosed() {
    return isCurrent() + " AND " + keyIn(newVersions());
  }

  private String ifClosed(String value, String column) {
    return "if(%s, CAST(%s, %s), %s)"
        .formatted(isClosed(), value, Sql.text(request.target().typeOf(column)), Sql.name(column));
  }

  private String keyIn(String rows) {
    return "((%s) IN (SELECT %1$s FROM %s))".formatted(key, rows);
  }

  private String comparable(List<String> columns) {
    return columns.stream().map(column -> comparable("", column)).collect(joining(", "));
  }

  /** A column that is not fed may have a type that the driver does not know. */
  private String comparable(String table, String column) {
    String name = table + Sql.name(column);
    return request.target().known(column).map(known -> Sql.comparable(known, name)).orElse(name);
  }

  private static String copy(
      TableName to, List<String> columns, Map<String, String> replaced, String from) {
    return "INSERT INTO %s (%s) SELECT %s FROM %s"
        .formatted(
            to.sql(),
            Sql.names(columns),
            columns.stream()
                .map(column -> replaced.getOrDefault(column, Sql.name(column)))
                .collect(joining(", ")),
            from);
  }

  private long count(String sql) {
    return Long.parseLong(request.server().retrying(cancellation, () -> run(sql)).get(0).get(0));
  }

  private List<List<String>> run(String sql) {
    return request
        .server()
        .work(sql, CopySettings.over(PINNED, request.server(), cancellation), cancellation);
  }
}
