package io.floe.clickhouse.merge;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.CopySettings;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.StoredRows;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.MergeOptions;
import io.floe.config.WriteMode;
import io.floe.config.sync.OnMissing;
import io.floe.type.CellText;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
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
  private final MergeRows rows;
  private final Supplier<Tally> tally = Suppliers.memoize(this::countRows);

  /**
   * The target's rows before the merge.
   *
   * @param current those that are neither closed nor marked, if deletes are applied
   * @param matched the staged keys that it has
   * @param missing the current rows whose keys the source lacks
   * @param returned the marked rows whose keys the source has again
   */
  public record Tally(long rows, long current, long matched, long missing, long returned) {}

  /** The kept keys are those that the source has besides the staged ones. */
  public MergeSql(
      WriteRequest request,
      TableName staged,
      long stagedRows,
      Optional<TableName> keptKeys,
      Cancellation cancellation) {
    this.rows = new MergeRows(request, staged.sql(), keptKeys.map(TableName::sql));
    this.request = request;
    this.cancellation = cancellation;
    this.options = request.merge();
    this.stagedRows = stagedRows;
    this.staged = staged.sql();
    this.old = rows.old();
    this.key = rows.key();
  }

  public Tally tally() {
    return tally.get();
  }

  /** By the names of Floe's report. */
  public Map<String, Long> counts() {
    Tally before = tally();
    boolean keepsHistory = request.mode() == WriteMode.MERGE_SCD2;
    long inserted =
        keepsHistory
            ? count("SELECT count() FROM " + rows.newVersions())
            : stagedRows - before.matched;
    Map<String, Long> counts = new LinkedHashMap<>();
    counts.put("inserted_count", inserted);
    if (keepsHistory) {
      long closed = count("SELECT count() FROM %s WHERE %s".formatted(old, rows.isClosed()));
      counts.put("updated_count", closed - before.missing);
      counts.put("closed_count", closed);
      counts.put("unchanged_count", stagedRows - inserted);
    } else {
      counts.put("updated_count", before.matched);
    }
    if (options.deletes().areApplied()) {
      counts.put("deleted_count", before.missing);
    }
    counts.put("target_rows_before", before.rows);
    counts.put(
        "target_rows_after",
        before.rows + inserted - (rows.does(OnMissing.DELETE) ? before.missing : 0));
    return counts;
  }

  /** Whether a row is deleted, marked, closed or unmarked for its key alone. */
  public boolean changesMissingKeys() {
    return tally().missing + tally().returned > 0;
  }

  /** Whether the merge comes to the same as an overwrite. */
  public boolean leavesOnlyStagedRows() {
    return request.mode() == WriteMode.MERGE_SCD1
        && (request.target().isNew()
            || (rows.does(OnMissing.DELETE)
                && rows.keptKeys().isEmpty()
                && options.ignored().isEmpty()
                && options.lost().isEmpty()));
  }

  /**
   * Fills an empty table with the staged rows. Those that the target has get its values in the
   * columns that are ignored or lost.
   */
  public void copyStaged(TableName next) {
    run(copyOfStaged(next));
  }

  /** The ids of the partitions that hold a row which the merge replaces or closes. */
  public List<String> touchedPartitions() {
    String changes =
        request.mode() == WriteMode.MERGE_SCD2
            ? rows.isClosed()
            : "%s OR %s OR %s".formatted(rows.keyIn(staged), rows.isMissing(), rows.hasReturned());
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
            StoredRows.merged(table),
            partitions.filter(),
            condition,
            keepsApart ? " SETTINGS do_not_merge_across_partitions_select_final = 1" : "");
  }

  private List<String> statements(TableName next, Partitions touched, Instant moment) {
    List<String> stored = request.target().stored();
    String now =
        "toDateTime64(%s, 6, 'UTC')"
            .formatted(
                Sql.text(
                    CellText.of(
                        LocalDateTime.ofInstant(
                            moment.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC))));
    if (request.mode() == WriteMode.MERGE_SCD1) {
      String mark = MergeOptions.DELETED_AT;
      Map<String, String> marks =
          rows.does(OnMissing.MARK)
              ? Map.of(
                  mark,
                  where(
                      rows.isMissing(),
                      now,
                      mark,
                      where(rows.hasReturned(), "NULL", mark, Sql.name(mark))))
              : Map.of();
      String stays =
          "NOT "
              + rows.keyIn(staged)
              + (rows.does(OnMissing.DELETE) ? " AND " + rows.isKept() : "");
      return List.of(
          copy(next, stored, marks, rowsOf(request.target(), touched, stays)), copyOfStaged(next));
    }
    String flag = options.currentFlag();
    String end = options.validTo();
    Map<String, String> closing =
        Map.of(
            flag,
            where(rows.isClosed(), "false", flag, Sql.name(flag)),
            end,
            where(rows.isClosed(), now, end, Sql.name(end)));
    Map<String, String> opening = Map.of(flag, "true", options.validFrom(), now, end, "NULL");
    // One read of the target, so that a merge in the background cannot come between two halves.
    return List.of(
        copy(next, stored, closing, rowsOf(request.target(), touched, "1")),
        copyKeeping(next, options.lost(), opening, rows.newVersions()));
  }

  private String copyOfStaged(TableName next) {
    List<String> kept =
        Stream.concat(options.ignored().stream(), options.lost().stream()).distinct().toList();
    return kept.isEmpty()
        ? copy(next, request.target().stored(), Map.of(), staged)
        : copyKeeping(next, kept, Map.of(), staged);
  }

  /** Copies new rows. One whose key the target has takes the kept columns from there. */
  private String copyKeeping(
      TableName next, List<String> kept, Map<String, String> given, String from) {
    List<String> columns = request.target().writable();
    if (kept.isEmpty()) {
      return copy(next, columns, given, from);
    }
    String earlier =
        "(SELECT %s, %s, 1 AS __floe_matched FROM %s WHERE %s AND %s LIMIT 1 BY %s)"
            .formatted(
                Sql.names(request.key()),
                Sql.names(kept),
                old,
                rows.keyIn(staged),
                request.mode() == WriteMode.MERGE_SCD2 ? rows.isCurrent() : "1",
                key);
    String equal =
        request.key().stream()
            .map(column -> rows.comparable("s.", column) + " = " + rows.comparable("t.", column))
            .collect(joining(" AND "));
    return copy(
        next,
        columns,
        Maps.toMap(
            columns,
            column ->
                given.getOrDefault(
                    column,
                    (kept.contains(column) ? "if(t.__floe_matched, t.%1$s, s.%1$s)" : "s.%s")
                        .formatted(Sql.name(column)))),
        "%s AS s LEFT JOIN %s AS t ON %s".formatted(from, earlier, equal));
  }

  /**
   * Only deletes need a read of the whole target. Else its index can find the matched keys, which
   * are told apart since it may hold one twice.
   */
  private Tally countRows() {
    if (request.target().isNew()) {
      return new Tally(0, 0, 0, 0, 0);
    }
    String sql =
        options.deletes().areApplied()
            ? "SELECT count(), countIf(%s), least(countIf(%s), %s), countIf(%s), countIf(%s) FROM %s"
                .formatted(
                    rows.isCurrent(),
                    rows.keyIn(staged),
                    stagedRows,
                    rows.isMissing(),
                    rows.hasReturned(),
                    old)
            : "SELECT (SELECT count() FROM %1$s), 0, (SELECT uniqExact((%2$s)) FROM %1$s WHERE %3$s), 0, 0"
                .formatted(old, key, rows.keyIn(staged));
    List<Long> counts =
        Lists.transform(
            request.server().retrying(cancellation, () -> run(sql)).get(0), Long::valueOf);
    return new Tally(counts.get(0), counts.get(1), counts.get(2), counts.get(3), counts.get(4));
  }

  /** That value in the column's type where the condition holds, and else the other. */
  private String where(String condition, String value, String column, String other) {
    return "if(%s, CAST(%s, %s), %s)"
        .formatted(condition, value, Sql.text(request.target().typeOf(column)), other);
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
