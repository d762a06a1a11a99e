package io.floe.clickhouse.publish;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Batch;
import io.floe.batch.TargetCells;
import io.floe.clickhouse.client.SentColumns;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.option.SettingTemplate;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.type.Cell;
import io.floe.type.CellText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Works out the ClickHouse settings of each batch of one load. That is done once for a batch, so
 * every retry has the same.
 */
final class BatchSettings {
  /** Where a server's defaults would undercut the gate, the count or a retry. */
  private static final Map<String, String> PINNED =
      Map.of(
          "input_format_null_as_default",
          "0",
          "input_format_arrow_allow_missing_columns",
          "0",
          "async_insert",
          "0",
          "optimize_on_insert",
          "0",
          "insert_deduplicate",
          "1",
          "deduplicate_insert",
          "enable",
          "distributed_foreground_insert",
          "1",
          "materialized_views_ignore_errors",
          "0",
          // Before 24.7, two views into one table would else share a token, and the second lose its
          // rows.
          "update_insert_deduplication_token_in_dependent_materialized_views",
          "1");

  private static final String VIEWS_DEDUPLICATE =
      "deduplicate_blocks_in_dependent_materialized_views";
  static final String MOST_PARTITIONS = "max_partitions_per_insert_block";

  private final WriteRequest request;
  private final Publication.Context context;
  private final String ownToken = "floe-" + UUID.randomUUID();
  private final Set<String> tokens = new HashSet<>();
  private long index;

  BatchSettings(WriteRequest request, Publication.Context context) {
    this.request = request;
    this.context = context;
  }

  static void checkColumns(WriteRequest request) {
    request
        .settings()
        .forEach(
            (name, value) ->
                SettingTemplate.parse(name, value)
                    .columns()
                    .forEach(column -> position(request, name, column)));
  }

  /** Whether views skip a resent batch under these settings. The flag is for an absent one. */
  static boolean viewsDeduplicate(Map<String, String> settings, boolean otherwise) {
    return settings
        .getOrDefault(VIEWS_DEDUPLICATE, String.valueOf(otherwise))
        .matches("(?i)1|true");
  }

  /** For the next batch, which has rows. */
  Map<String, String> next(Batch batch) {
    Map<String, String> settings =
        new HashMap<>(
            request
                .server()
                .features()
                .thoseChangeable(
                    Map.of(MOST_PARTITIONS, "0", VIEWS_DEDUPLICATE, "1"), context.cancellation()));
    request
        .settings()
        .forEach(
            (name, value) ->
                settings.put(
                    name,
                    SettingTemplate.parse(name, value)
                        .resolve(
                            context.runId(), index, column -> firstValue(batch, name, column))));
    settings.putAll(request.server().features().thoseKnown(PINNED, context.cancellation()));
    settings.putAll(
        SentColumns.settings(request.columns(), request.server(), context.cancellation()));
    // With no token, a table that has a window would take equal batches for one.
    if (settings.getOrDefault(WriteRequest.TOKEN, "").isEmpty()) {
      settings.put(WriteRequest.TOKEN, ownToken + ":" + index);
    } else if (!tokens.add(requireNonNull(settings.get(WriteRequest.TOKEN)))) {
      throw new FloeException(
          ErrorCode.TOKEN_REUSED,
          "Two batches have the same insert_deduplication_token, so ClickHouse would drop the"
              + " second",
          "Use floe.load_key in place of the token, or add ${! batch_index() } to it");
    }
    index++;
    return settings;
  }

  private String firstValue(Batch batch, String name, String column) {
    int position = position(request, name, column);
    Cell cell = new Cell();
    new TargetCells(request.columns().get(position).type(), batch.vectors().get(position))
        .read(0, cell);
    String text = CellText.of(cell);
    if (text == null) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "The setting %s reads this.%s, which is NULL in the first row of batch %s"
              .formatted(name, column, index),
          "Use a column that is never NULL");
    }
    return text;
  }

  private static int position(WriteRequest request, String name, String column) {
    List<String> written = request.columnNames();
    return written.indexOf(
        Spelling.resolve(column, written)
            .orElseThrow(
                () ->
                    new FloeException(
                        ErrorCode.BAD_OPTION,
                        "The setting %s reads this.%s, but the load writes no such column"
                            .formatted(name, column),
                        Spelling.suggest(column, written))));
  }
}
