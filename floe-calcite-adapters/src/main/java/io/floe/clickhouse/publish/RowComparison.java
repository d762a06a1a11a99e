package io.floe.clickhouse.publish;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.merge.MergeRows;
import io.floe.clickhouse.staging.StagingTables;
import io.floe.clickhouse.table.CopySettings;
import io.floe.clickhouse.table.StoredRows;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.MergeOptions;
import io.floe.config.WriteMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Compares a source's rows with a target's current ones, inside ClickHouse. The rows wait in a
 * staging table, and the target is only read.
 */
public final class RowComparison {
  /** Beyond it, ClickHouse groups on disk. */
  private static final Map<String, String> SPILL =
      Map.of("max_bytes_before_external_group_by", String.valueOf(256 << 20));

  /** One of 4,096 groups of keys. */
  private static final String GROUP = "bitAnd(toUInt16(__floe_key), 4095)";

  private final WriteRequest request;
  private final Cancellation cancellation;
  private final StagingTables tables;
  private final SideTable rows;
  private final SideTable rejectedKeys;
  private long sent;

  /**
   * What a comparison has found.
   *
   * @param repeated the source's rows that have the key of an earlier one
   */
  public record Differences(long repeated, long missing, long extra, long different) {}

  public RowComparison(WriteRequest request, Publication.Context context) {
    this.request = request;
    this.cancellation = context.cancellation();
    this.tables =
        new StagingTables(request.server(), context.stagingLog(), cancellation, context.warnings());
    this.rows = new SideTable(request, request.columnNames(), tables, context);
    this.rejectedKeys = new SideTable(request, request.key(), tables, context);
  }

  public void send(Batch batch) {
    sent += batch.rows();
    if (!request.target().isNew()) {
      rows.send(batch);
    }
  }

  /** Takes the primary keys of rejected rows, which count on neither side. */
  public void leaveOut(Batch keys) {
    if (!request.target().isNew()) {
      rejectedKeys.send(keys);
    }
  }

  /**
   * The flag says whether a load rejects a row that repeats a key, which then counts as a rejected
   * key.
   */
  public Differences compare(boolean rejectsRepeats) {
    if (request.target().isNew()) {
      return new Differences(0, sent, 0, 0);
    }
    String sides = sides();
    // Sums over groups of keys are far cheaper than a sum for each, and mostly they all agree.
    List<String> differing =
        Lists.transform(
            ask(
                "SELECT %s AS part FROM %s GROUP BY part HAVING sum(__floe_row) != 0 OR sum(__floe_sign) != 0"
                    .formatted(GROUP, sides)),
            row -> row.get(0));
    if (differing.isEmpty()) {
      return new Differences(0, 0, 0, 0);
    }
    String sql =
        """
   SELECT sumIf(sources - 1, repeats), sumIf(surplus, NOT repeats AND surplus > 0), -sumIf(surplus, NOT repeats AND surplus < 0),
          countIf(NOT repeats AND surplus = 0 AND rest != 0)
   FROM (SELECT countIf(__floe_sign > 0) AS sources, sum(__floe_sign) AS surplus, sum(__floe_row) AS rest, %s AND sources > 1 AS repeats
         FROM %s WHERE %s IN (%s) GROUP BY __floe_key)
   """
            .formatted(
                !request.key().isEmpty() && rejectsRepeats ? 1 : 0,
                sides,
                GROUP,
                String.join(", ", differing));
    List<Long> counts = Lists.transform(ask(sql).get(0), Long::valueOf);
    return new Differences(counts.get(0), counts.get(1), counts.get(2), counts.get(3));
  }

  /** Drops its staging tables. */
  public void discard() {
    tables.close();
  }

  /**
   * The rows of both sides as digests of their keys and values. The target's are negative, so that
   * equal rows cancel out.
   */
  private String sides() {
    String row = digest(compared());
    String key = request.key().isEmpty() ? row : digest(request.key());
    String counts =
        rejectedKeys
            .finish()
            .map(table -> "%1$s GLOBAL NOT IN (SELECT %1$s FROM %2$s)".formatted(key, table.sql()))
            .orElse("1");
    String side =
        "SELECT %s AS __floe_key, toInt8(%s) AS __floe_sign, __floe_sign * %s AS __floe_row FROM %s WHERE %s AND %s";
    return Stream.concat(
            rows
                .finish()
                .map(table -> side.formatted(key, 1, row, table.sql(), "1", counts))
                .stream(),
            Stream.of(
                side.formatted(
                    key,
                    -1,
                    row,
                    StoredRows.merged(request.target()),
                    MergeRows.isCurrent(request),
                    counts)))
        .collect(joining(" UNION ALL ", "(", ")"));
  }

  private List<List<String>> ask(String sql) {
    ClickHouseServer server = request.server();
    Map<String, String> settings =
        new HashMap<>(server.features().thoseChangeable(SPILL, cancellation));
    settings.put("final", "0");
    return server.retrying(
        cancellation,
        () -> server.work(sql, CopySettings.over(settings, server, cancellation), cancellation));
  }

  /** Those that a load keeps equal to the source. */
  private List<String> compared() {
    MergeOptions merge = request.merge();
    boolean tracksSome = request.mode() == WriteMode.MERGE_SCD2 && !merge.compared().isEmpty();
    return request.columnNames().stream()
        .filter(request.target().stored()::contains)
        .filter(
            name ->
                request.key().contains(name)
                    || (tracksSome
                        ? merge.compared().contains(name)
                        : !merge.ignored().contains(name)))
        .toList();
  }

  /**
   * 128 bits of a hash over the values' stored bytes, so that a NULL, a NaN and the last digit all
   * count.
   */
  private String digest(List<String> columns) {
    return columns.stream()
        .map(name -> request.columns().get(request.columnNames().indexOf(name)))
        .map(column -> Sql.comparable(column, Sql.name(column.name())))
        .collect(joining(", ", "reinterpretAsInt128(sipHash128(formatRow('RowBinary', ", ")))"));
  }
}
