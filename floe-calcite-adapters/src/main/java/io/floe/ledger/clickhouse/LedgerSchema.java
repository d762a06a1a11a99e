package io.floe.ledger.clickhouse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.net.PercentEscaper;
import com.google.common.primitives.Ints;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.error.ErrorCode;
import io.floe.ledger.RejectRows;
import io.floe.ledger.StoredJson;
import io.floe.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The statements that create the ledger's tables, and its views for dashboards. They are a stored
 * format, whose version stands in each one's comment.
 */
record LedgerSchema(LedgerTables tables) {
  private static final String MARK = "Floe JDBC ledger, format ";

  private static final String ENTRY_COLUMNS =
      "(key String, value String, removed Bool, version UInt64, written_at DateTime64(6, 'UTC'))";
  private static final String DURABLE =
      "fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 1024";

  /**
   * A row that says an entry is removed may expire only once it has been merged with the older
   * ones, so merges are forced long before.
   */
  private static final String ON_ONE_SERVER =
      "ReplacingMergeTree(version) ORDER BY key TTL toDateTime(written_at) + INTERVAL 7 DAY WHERE removed SETTINGS min_age_to_force_merge_seconds = 3600, "
          + DURABLE;

  private static final String REJECTS =
      """
      (run_id String, entity String, target String, rejected_at DateTime64(6, 'UTC'), dry_run Bool, row_index Int64,
       errors String, row_data String, primary_key Nullable(String), list_id String)
      ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(rejected_at) ORDER BY (run_id, list_id, row_index) SETTINGS\s"""
          + DURABLE;

  /** The argument selects the records, as r, and whether each one's run has died. */
  private static final String RUNS =
      """
      SELECT JSONExtractString(r, 'run_id') AS run_id, JSONExtractString(r, 'entity') AS entity, JSONExtractString(r, 'target') AS target,
        if(died, 'failed', JSONExtractString(r, 'progress', 'status')) AS status, JSONExtractString(r, 'progress', 'target_state') AS target_state,
        JSONExtractString(r, 'write_mode') AS write_mode, JSONExtractString(r, 'publish') AS publish, JSONExtractString(r, 'severity') AS severity,
        toBool(JSONExtractBool(r, 'dry_run')) AS dry_run, JSONExtract(r, 'load_key', 'Nullable(String)') AS load_key,
        JSONExtractInt(r, 'progress', 'counts', 'rows_total') AS rows_total, JSONExtractInt(r, 'progress', 'counts', 'accepted_total') AS accepted_total,
        JSONExtractInt(r, 'progress', 'counts', 'rejected_total') AS rejected_total, JSONExtractInt(r, 'progress', 'counts', 'warnings_total') AS warnings_total,
        JSONExtractInt(r, 'progress', 'counts', 'errors_total') AS errors_total,
        parseDateTime64BestEffort(JSONExtractString(r, 'started_at'), 6, 'UTC') AS started_at,
        if(died, greatest(written_at, started_at), parseDateTime64BestEffortOrNull(JSONExtractString(r, 'progress', 'finished_at'), 6, 'UTC')) AS finished_at,
        intDiv(toUnixTimestamp64Micro(finished_at) - toUnixTimestamp64Micro(started_at), 1000) AS duration_ms,
        if(died, %s, JSONExtract(r, 'progress', 'error', 'Nullable(String)')) AS error
      FROM (SELECT JSONExtractRaw(value, 'record') AS r, written_at,
              JSONExtractString(r, 'progress', 'status') = 'running' AND %s || JSONExtractString(r, 'lease') NOT IN (%s) AS died %s)""";

  private static final String VIOLATIONS =
      """
      SELECT JSONExtractString(r, 'run_id') AS run_id, JSONExtractString(r, 'entity') AS entity, JSONExtractString(v, 'rule') AS rule_name,
        JSONExtract(v, 'column', 'Nullable(String)') AS column_name, JSONExtractString(v, 'severity') AS severity, JSONExtractInt(v, 'violations') AS violations
      FROM (SELECT JSONExtractRaw(value, 'record') AS r, arrayJoin(JSONExtractArrayRaw(r, 'progress', 'violations')) AS v %s)""";

  /** The format's version that a comment gives. Absent for a table that is not the ledger's. */
  static Optional<Integer> versionIn(String comment) {
    return Optional.of(comment)
        .filter(text -> text.startsWith(MARK))
        .map(text -> Ints.tryParse(text.substring(MARK.length())));
  }

  /** By name, in the order in which they must run. */
  Map<String, String> statements() {
    Map<String, String> all = new LinkedHashMap<>();
    for (TableName table : List.of(tables.entries(false), tables.entries(true))) {
      all.put(
          table.table(),
          create("TABLE", table.table(), ENTRY_COLUMNS + " ENGINE = " + engineOf(table)));
    }
    all.put(LedgerTables.REJECTS, create("TABLE", LedgerTables.REJECTS, REJECTS));
    String records = from(Kind.RECORD, false);
    ImmutableMap.of(
            "runs",
                RUNS.formatted(
                    Sql.text(
                        ErrorCode.RUN_DIED.label()
                            + ": The run has no outcome on record: its process was stopped, or could not write the ledger."),
                    Sql.text(Kind.LEASE.prefix()),
                    "SELECT key " + from(Kind.LEASE, true) + " AND " + Entries.LEASE_LASTS,
                    records),
            "violations", VIOLATIONS.formatted(records),
            "rejected",
                "SELECT %s FROM %s FINAL WHERE list_id IN (SELECT JSONExtractString(value, 'rejects', 'id') %s)"
                    .formatted(
                        Sql.names(Lists.transform(RejectRows.COLUMNS, Column::name)),
                        tables.rejects().sql(),
                        records))
        .forEach((name, select) -> all.put(name, create("VIEW", name, "AS (" + select + ")")));
    return all;
  }

  private String engineOf(TableName table) {
    return tables.inKeeper()
        ? "KeeperMap(%s) PRIMARY KEY key"
            .formatted(
                Sql.text(
                    "/floe_ledger/"
                        + new PercentEscaper("_", false).escape(table.database())
                        + "/"
                        + table.table()))
        : ON_ONE_SERVER;
  }

  private String from(Kind kind, boolean live) {
    return "FROM %s WHERE startsWith(key, %s) AND NOT removed"
        .formatted(tables.current(live), Sql.text(kind.prefix()));
  }

  private String create(String kind, String name, String definition) {
    return "CREATE %s IF NOT EXISTS %s %s COMMENT %s"
        .formatted(
            kind,
            new TableName(tables.database(), name).sql(),
            definition,
            Sql.text(MARK + StoredJson.FORMAT_VERSION));
  }
}
