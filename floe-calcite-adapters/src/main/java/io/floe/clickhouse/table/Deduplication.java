package io.floe.clickhouse.table;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a table's deduplication window: the number of recent parts whose tokens it remembers. With
 * zero it ignores tokens.
 */
public final class Deduplication {
  private static final int DEEPEST_CHAIN = 16;

  private Deduplication() {}

  public static long window(ClickHouseServer server, TableName table, Cancellation cancellation) {
    for (List<String> row :
        server.query(
            """
            SELECT engine, engine_full, defaults.name, defaults.value
            FROM (SELECT engine, engine_full FROM system.tables WHERE %s) t, system.merge_tree_settings defaults
            WHERE endsWith(defaults.name, 'replicated_deduplication_window')
            """
                .formatted(table.filter()),
            cancellation)) {
      TableEngine engine = new TableEngine(row.get(0), row.get(1), "");
      String setting = row.get(2);
      if (engine.isMergeTree() && engine.topology().windowSetting().equals(setting)) {
        Matcher own = Pattern.compile("[ ,]" + setting + " = '?(\\d+)").matcher(engine.clause());
        return Long.parseLong(own.find() ? own.group(1) : row.get(3));
      }
    }
    return 0;
  }

  /**
   * The least window of a table and of all that its views write to. What cannot be seen counts as
   * none.
   */
  public static long windowWithViews(ClickHouseServer server, TableName table) {
    return least(server, table, DEEPEST_CHAIN);
  }

  private static long least(ClickHouseServer server, TableName table, int depth) {
    long least = depth == 0 ? 0 : window(server, table, new Cancellation());
    for (List<String> view :
        server.query(
            "SELECT d, t FROM system.tables ARRAY JOIN dependencies_database AS d,"
                + " dependencies_table AS t WHERE "
                + table.filter(),
            new Cancellation())) {
      List<List<String>> fed =
          server
              .queryIfAllowed(
                  "SELECT target_database, target_table FROM system.tables WHERE "
                      + new TableName(view.get(0), view.get(1)).filter(),
                  new Cancellation())
              .orElse(List.of());
      least =
          least == 0 || fed.isEmpty()
              ? 0
              : Math.min(
                  least,
                  least(server, new TableName(fed.get(0).get(0), fed.get(0).get(1)), depth - 1));
    }
    return least;
  }
}
