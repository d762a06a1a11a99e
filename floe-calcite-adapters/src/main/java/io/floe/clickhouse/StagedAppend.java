package io.floe.clickhouse;

import com.google.common.base.Throwables;
import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.batch.Column;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.jdbc.ClickHouseErrors;
import java.net.ConnectException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * An append that readers see whole or not at all. Batches go to a temporary copy of the target,
 * whose count is checked, and one ATTACH PARTITION ALL then adds its parts to the target.
 */
public final class StagedAppend {
  static final String PREFIX = "_floe_staging_";

  /** No merge may shrink the copy before it is counted, and no limit on parts may stop it. */
  private static final String TABLE_SETTINGS =
      "max_bytes_to_merge_at_max_space_in_pool = 0, parts_to_delay_insert = 1000000,"
          + " parts_to_throw_insert = 1000000, max_parts_in_total = 100000000";

  /**
   * Where the server's defaults would undercut the gate, or drop a batch equal to an earlier one.
   */
  private static final Map<String, String> PINNED =
      Map.of(
          "input_format_null_as_default", "0",
          "input_format_arrow_allow_missing_columns", "0",
          "async_insert", "0",
          "optimize_on_insert", "0");

  /** The server refuses with these before it has touched the target. */
  private static final Set<Integer> REFUSED_AT_THE_START =
      Set.of(36, 48, 60, 81, 122, 164, 497, 516);

  /** ClickHouse slows every writer of a partition from 1,000 parts, and ATTACH does not check. */
  private static final int MOST_PARTS_PER_PARTITION = 100;

  private final ClickHouseServer server;
  private final TableName target;
  private final TableName staging;
  private final List<Column> columns;
  private final Map<String, String> settings = new HashMap<>();
  private final Cancellation cancellation;
  private boolean mayExist;
  private long batches;
  private long rows;

  public StagedAppend(
      ClickHouseServer server,
      TableName target,
      List<Column> columns,
      Map<String, String> userSettings,
      Cancellation cancellation) {
    this.server = server;
    this.target = target;
    this.staging =
        new TableName(target.database(), PREFIX + UUID.randomUUID().toString().replace("-", ""));
    this.columns = columns;
    this.cancellation = cancellation;
    settings.put("max_partitions_per_insert_block", "0");
    settings.putAll(userSettings);
    settings.putAll(PINNED);
  }

  public TableName staging() {
    return staging;
  }

  public long rows() {
    return rows;
  }

  /** The batch stays the caller's to close. */
  public void send(Batch batch) {
    if (batch.rows() == 0) {
      return;
    }
    if (!mayExist) {
      create();
    }
    // The copy inherits the target's deduplication window, in which equal batches would be one.
    settings.put("insert_deduplication_token", staging.table() + ":" + batches++);
    server.insert(staging, columns, batch, settings, cancellation);
    rows += batch.rows();
  }

  /** Checks that the copy holds exactly the rows that were sent, and readies it for ATTACH. */
  public void verify() {
    if (rows == 0) {
      return;
    }
    long stored =
        Long.parseLong(
            server
                .query("SELECT count() FROM " + staging.sql() + " SETTINGS final = 0", cancellation)
                .get(0)
                .get(0));
    if (stored != rows) {
      throw new FloeException(
          ErrorCode.STAGING_MISMATCH,
          "%s rows were sent to the staging table, but it shows %s".formatted(rows, stored),
          "Check for a row policy on the database, or a setting that drops rows");
    }
    if (batches > MOST_PARTS_PER_PARTITION) {
      server.query("OPTIMIZE TABLE " + staging.sql() + " FINAL", cancellation);
    }
  }

  /**
   * Adds the rows to the target. It is neither cancelled nor repeated, since an ATTACH outlives its
   * client and a second would double the rows. Any failure but {@link ErrorCode#OUTCOME_UNKNOWN}
   * left the target untouched.
   */
  public void publish() {
    if (rows == 0) {
      return;
    }
    try {
      server.request(
          "ALTER TABLE " + target.sql() + " ATTACH PARTITION ALL FROM " + staging.sql(),
          new Cancellation());
    } catch (Exception e) {
      FloeException failure = server.explain(e);
      boolean neverSent = Throwables.getRootCause(e) instanceof ConnectException;
      if (neverSent
          || ClickHouseErrors.serverCode(e).filter(REFUSED_AT_THE_START::contains).isPresent()) {
        throw failure;
      }
      throw new FloeException(
          ErrorCode.OUTCOME_UNKNOWN,
          "The request that publishes the rows may or may not have taken effect. "
              + failure.problem(),
          "Look for the rows in " + target + " before loading them again");
    }
  }

  /** Drops the copy, also after a cancel. A failure here changes nothing about the load. */
  public void discard() {
    if (mayExist) {
      server.query(
          "DROP TABLE IF EXISTS " + staging.sql() + " SYNC SETTINGS max_table_size_to_drop = 0",
          new Cancellation());
    }
  }

  private void create() {
    cancellation.check();
    mayExist = true;
    // Not cancelled either: the DROP could overtake it.
    server.query(
        "CREATE TABLE " + staging.sql() + " AS " + target.sql() + " SETTINGS " + TABLE_SETTINGS,
        new Cancellation());
  }
}
