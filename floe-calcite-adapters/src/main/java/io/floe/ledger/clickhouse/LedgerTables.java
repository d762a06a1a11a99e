package io.floe.ledger.clickhouse;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The ledger's tables, as one server has them.
 *
 * @param inKeeper whether the entries are in KeeperMap tables, which all servers share. A session
 *     still keeps to one server, since another's reads may lag
 * @param sharesRejects whether every server has all rejected rows. Else they stay on the one that
 *     took them
 */
record LedgerTables(
    ClickHouseServer server, String database, boolean inKeeper, boolean sharesRejects) {
  static final String ENTRIES = "entries";
  static final String LIVE = "live_entries";
  static final String REJECTS = "reject_rows";

  /**
   * No answer comes from a cache or is cut, and the server holds no write back or repeats it later.
   */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "use_query_cache",
          "0",
          "limit",
          "0",
          "offset",
          "0",
          "max_result_rows",
          "0",
          "async_insert",
          "0",
          "keeper_map_strict_mode",
          "0",
          "keeper_max_retries",
          "0",
          "insert_keeper_max_retries",
          "0");

  /**
   * A KeeperMap is read whole unless it is asked for keys, so there the live entries have a table
   * of their own.
   */
  TableName entries(boolean live) {
    return new TableName(database, live && inKeeper ? LIVE : ENTRIES);
  }

  /** What follows FROM in a query of each entry's last version. */
  String current(boolean live) {
    return entries(live).sql() + (inKeeper ? "" : " FINAL");
  }

  TableName rejects() {
    return new TableName(database, REJECTS);
  }

  LedgerTables on(ClickHouseServer other) {
    return new LedgerTables(other, database, inKeeper, sharesRejects);
  }

  /** For a statement that can be repeated. */
  List<List<String>> query(String sql, Cancellation cancellation) {
    return server.retrying(cancellation, () -> once(sql, Map.of(), cancellation));
  }

  List<List<String>> once(String sql, Map<String, String> parameters, Cancellation cancellation) {
    Map<String, String> all =
        new HashMap<>(server.features().thoseChangeable(SETTINGS, cancellation));
    all.putAll(parameters);
    return server.once(sql, all, cancellation);
  }
}
