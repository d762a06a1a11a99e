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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Compares a source's rows with a target's current ones, inside ClickHouse. The rows wait in a
 * staging table, and the target is only read.
 */
public final class RowComparison {
  /** Beyond it, ClickHouse groups on disk. */
  private static final Map<String, String> SPILL =
      Map.of("max_bytes_before_external_group_by", String.valueOf(256 << 20));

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
    String row = digest(compared());
    boolean hasKey = !request.key().isEmpty();
    String side =
        "SELECT "
            + (hasKey ? digest(request.key()) : row).replace("%", "%%")
            + " AS __floe_key, %s AS __floe_row, %s AS __floe_side FROM %s";
    String values = hasKey ? row : "toUInt128(0)";
    List<String> sides = new ArrayList<>();
    rows.finish().ifPresent(table -> sides.add(side.formatted(values, 1, table.sql())));
    sides.add(
        side.formatted(
            values,
            2,
            StoredRows.merged(request.target()) + " WHERE " + MergeRows.isCurrent(request)));
    rejectedKeys
        .finish()
        .ifPresent(table -> sides.add(side.formatted("toUInt128(0)", 3, table.sql())));
    String sql =
        """
      SELECT sumIf(sources - 1, repeats), sumIf(sources - targets, counts AND sources > targets),
             sumIf(targets - sources, counts AND targets > sources), countIf(counts AND differs)
      FROM (SELECT countIf(__floe_side = 1) AS sources, countIf(__floe_side = 2) AS targets, %s AND sources > 1 AS repeats,
                   countIf(__floe_side = 3) = 0 AND NOT repeats AS counts,
                   sources = targets AND sumIf(__floe_row, __floe_side = 1) != sumIf(__floe_row, __floe_side = 2) AS differs
            FROM (%s) GROUP BY __floe_key)
      """
            .formatted(hasKey && rejectsRepeats ? 1 : 0, String.join(" UNION ALL ", sides));
    ClickHouseServer server = request.server();
    Map<String, String> settings =
        new HashMap<>(server.features().thoseChangeable(SPILL, cancellation));
    settings.put("final", "0");
    List<Long> counts =
        Lists.transform(
            server
                .retrying(
                    cancellation,
                    () ->
                        server.work(
                            sql, CopySettings.over(settings, server, cancellation), cancellation))
                .get(0),
            Long::valueOf);
    return new Differences(counts.get(0), counts.get(1), counts.get(2), counts.get(3));
  }

  /** Drops its staging tables. */
  public void discard() {
    tables.close();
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
        .collect(joining(", ", "reinterpretAsUInt128(sipHash128(formatRow('RowBinary', ", ")))"));
  }
}
