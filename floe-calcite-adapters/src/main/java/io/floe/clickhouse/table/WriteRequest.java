package io.floe.clickhouse.table;

import com.google.common.collect.Lists;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.SentColumns;
import io.floe.config.MergeOptions;
import io.floe.config.WriteMode;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Column;
import java.util.List;
import java.util.Map;

/**
 * What one load writes, to which table, and in which mode.
 *
 * @param columns those of its batches
 * @param key the primary key, by which a merge matches rows
 * @param merge with the target's own names
 * @param settings the user's, for the batch inserts
 */
public record WriteRequest(
    ClickHouseServer server,
    TargetTable target,
    List<Column> columns,
    WriteMode mode,
    List<String> key,
    MergeOptions merge,
    Map<String, String> settings) {
  public static final String TOKEN = "insert_deduplication_token";

  /** The same for the table that holds one shard's rows. */
  public WriteRequest on(ClickHouseServer node, TargetTable table) {
    return new WriteRequest(node, table, columns, mode, key, merge, settings);
  }

  public boolean hasUserToken() {
    return hasToken(settings);
  }

  public static boolean hasToken(Map<String, String> settings) {
    return !settings.getOrDefault(TOKEN, "").isEmpty();
  }

  public List<String> columnNames() {
    return Lists.transform(columns, Column::name);
  }

  public String columnsSql() {
    return SentColumns.insert(columns, target::typeOf);
  }

  public FloeException unfit(String problem, String remedy) {
    return new FloeException(
        ErrorCode.UNFIT_TARGET, "The table " + target.name() + " " + problem, remedy);
  }
}
