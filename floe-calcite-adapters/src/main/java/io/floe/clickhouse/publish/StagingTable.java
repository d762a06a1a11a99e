package io.floe.clickhouse.publish;

import com.google.common.collect.ImmutableMap;
import io.floe.batch.Cancellation;
import io.floe.batch.Worker;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Creates, renames and drops a temporary table with a target's structure. The table is noted in the
 * ledger before it is created.
 */
final class StagingTable {
  static final String PREFIX = "_floe_staging_";
  private static final Pattern ALLOWANCE =
      Pattern.compile("\\ballow_(suspicious|experimental)_\\w+");

  private final ClickHouseServer server;
  private final Publication.Context context;
  private final TableName target;
  private final String uuid = UUID.randomUUID().toString();
  private TableName name;
  private boolean nameIsCertain = true;

  StagingTable(WriteRequest request, Publication.Context context) {
    this.server = request.server();
    this.context = context;
    this.target = request.target().name();
    this.name = freshName();
  }

  TableName name() {
    return name;
  }

  String uuid() {
    return uuid;
  }

  /** The argument says how it differs from the target: an ENGINE or SETTINGS clause, or nothing. */
  void create(String definition) {
    context.stagingLog().note(leftover(uuid, null));
    create(
        "CREATE TABLE IF NOT EXISTS %s UUID %s AS %s %s"
            .formatted(name.sql(), Sql.text(uuid), target.sql(), definition),
        Map.of());
  }

  /**
   * The target may have been made under a setting that allows its types, and the server's refusal
   * names it.
   */
  private void create(String sql, Map<String, String> allowances) {
    try {
      send(sql, allowances);
    } catch (FloeException e) {
      Matcher asked = ALLOWANCE.matcher(e.problem());
      if (e.code() != ErrorCode.CLICKHOUSE_FAILED
          || !asked.find()
          || allowances.containsKey(asked.group())) {
        throw e;
      }
      create(
          sql,
          ImmutableMap.<String, String>builder()
              .putAll(allowances)
              .put(asked.group(), "1")
              .buildOrThrow());
    }
  }

  private void send(String sql, Map<String, String> settings) {
    server.retrying(
        context.cancellation(),
        () -> {
          try {
            // Not broken off by a cancel, since the DROP could overtake it.
            Worker.run(context.cancellation(), Worker.GRACE, () -> server.once(sql, settings));
            return true;
          } catch (FloeException e) {
            // One that went unanswered may yet arrive after the DROP.
            if (e.code() == ErrorCode.CONNECTION_LOST || context.cancellation().isCancelled()) {
              context.stagingLog().keep();
            }
            throw e;
          }
        });
  }

  /** Records that the target's own table is about to take this one's name. */
  StagingRecord expectSwap(TableFingerprint old) {
    StagingRecord swappedOut = leftover(old.uuid(), old);
    context.stagingLog().note(swappedOut);
    nameIsCertain = false;
    return swappedOut;
  }

  /** Renames the table, so that a request for it which is still on its way can only fail. */
  void fence() {
    TableName old = name;
    name = freshName();
    nameIsCertain = false;
    context.stagingLog().note(leftover(uuid, null));
    server.query("RENAME TABLE IF EXISTS " + old.sql() + " TO " + name.sql(), new Cancellation());
  }

  void discard() {
    if (nameIsCertain) {
      drop(server, name);
    } else {
      leftover(uuid, null).drop(server, context.warnings());
    }
  }

  /** Returns once every query that had begun on the table has ended. */
  static void awaitQueries(ClickHouseServer server, TableName table) {
    // If the DETACH is repeated it returns at once, but the ATTACH then fails while a query runs.
    server.retrying(
        new Cancellation(),
        () -> {
          server.once("DETACH TABLE IF EXISTS " + table.sql() + " SYNC");
          return server.once("ATTACH TABLE IF NOT EXISTS " + table.sql());
        });
  }

  static void drop(ClickHouseServer server, TableName table) {
    server.tidy(
        "DROP TABLE IF EXISTS " + table.sql() + " SYNC SETTINGS max_table_size_to_drop = 0");
  }

  private StagingRecord leftover(String tableUuid, @Nullable TableFingerprint before) {
    return new StagingRecord(server.config().url().toString(), name, tableUuid, before);
  }

  private TableName freshName() {
    return target.sibling(PREFIX + UUID.randomUUID().toString().replace("-", ""));
  }
}
