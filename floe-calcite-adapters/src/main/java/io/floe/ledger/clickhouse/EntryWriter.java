package io.floe.ledger.clickhouse;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.QueryIds;
import io.floe.clickhouse.client.Sql;
import io.floe.error.FloeException;
import io.floe.ledger.StoredJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;

/**
 * Writes entries under one lease. Each write is one INSERT, which renews the lease and has the next
 * number. The server takes it only while the lease lasts and has the number before, so nothing is
 * stored for a dead run, twice, or out of its order.
 */
final class EntryWriter {
  /** With their documents, so many stay below Keeper's limit on a request. */
  private static final int CHANGES_PER_WRITE = 200;

  /** After so many removals, Keeper is rid of their rows. */
  private static final int MOST_REMOVED = 100;

  /**
   * The two conditions are one sum, since of an AND that is false ClickHouse would not compute the
   * rest.
   */
  private static final String INSERT =
      """
      INSERT INTO %1$s (key, value, removed, version, written_at)
      WITH (SELECT (countIf(key = %2$s), countIf(key = %2$s AND NOT removed AND %3$s), maxIf(JSONExtractInt(value, 'number'), key = %2$s), max(version))
            FROM %4$s WHERE %5$s) AS stored
      SELECT key, value, removed, greatest(toUInt64(toUnixTimestamp64Micro(now64(6))), stored.4 + 1), now64(6, 'UTC')
      FROM input('key String, value String, removed Bool')
      WHERE stored.3 + throwIf(stored.3 < %6$s OR (stored.1 > 0 AND stored.2 = 0), 'the lease has ended') = %6$s
      FORMAT JSONCompactEachRow
      """;

  private final LedgerTables tables;
  private final String leaseKey;
  private final LongFunction<Lease.Stored> lease;

  /** The same for all writes, so that the server runs no two at once. */
  private final String queryId = QueryIds.next();

  private long number;
  private int removed;

  /** One INSERT, which can be sent again. */
  record Write(String sql, boolean renews) {}

  /** The function gives the lease's document for a write's number. */
  EntryWriter(LedgerTables tables, String leaseKey, LongFunction<Lease.Stored> lease) {
    this.tables = tables;
    this.leaseKey = leaseKey;
    this.lease = lease;
  }

  /**
   * The writes that store those changes in their order. They must all be sent before the next are
   * asked for.
   */
  List<Write> writesOf(List<Change> changes) {
    removed += (int) changes.stream().filter(Change::removes).count();
    List<Write> writes = new ArrayList<>();
    for (List<Change> some :
        changes.isEmpty() ? List.of(changes) : Lists.partition(changes, CHANGES_PER_WRITE)) {
      List<Change> lasting = only(some, change -> !change.isLive());
      if (!tables.inKeeper() || lasting.isEmpty()) {
        writes.add(renewing(some));
        continue;
      }
      // Two tables take no write together. An intent must be there before the record that needs it,
      // and stay until that is settled.
      writes.add(renewing(only(some, change -> change.isLive() && !change.removes())));
      writes.add(new Write(insert(false, lasting), false));
      List<Change> last = only(some, change -> change.isLive() && change.removes());
      if (!last.isEmpty()) {
        writes.add(renewing(last));
      }
    }
    return writes;
  }

  void send(Write write, Cancellation cancellation) {
    tables.once(write.sql, Map.of("query_id", queryId), cancellation);
  }

  /**
   * Keeper has no TTL, so the rows of removed entries are deleted here. A lease's stays for an
   * hour, to refuse a first write that comes late. What fails is left to the next run.
   */
  void tidy(boolean isLast) {
    if (!tables.inKeeper() || (removed < MOST_REMOVED && !isLast)) {
      return;
    }
    removed = 0;
    Cancellation brief = new Cancellation();
    try (Cancellation.Registration unused = brief.timeLimit(Duration.ofSeconds(1))) {
      tables.once(
          "ALTER TABLE %s DELETE WHERE removed AND (NOT startsWith(key, %s) OR written_at < now() - 3600)"
              .formatted(tables.entries(true).sql(), Sql.text(Kind.LEASE.prefix())),
          Map.of(),
          brief);
    } catch (FloeException e) {
      LoggerFactory.getLogger(EntryWriter.class)
          .debug("Removed entries stay in Keeper: {}", e.getMessage());
    }
  }

  private Write renewing(List<Change> changes) {
    List<Change> all = new ArrayList<>(changes);
    if (!changes.contains(Change.remove(leaseKey))) {
      all.add(Change.put(leaseKey, lease.apply(number + 1)));
    }
    Write write = new Write(insert(true, all), true);
    number++;
    return write;
  }

  private String insert(boolean live, List<Change> changes) {
    // A MergeTree keeps the highest version, which must grow even if the clock is set back.
    List<String> read =
        tables.inKeeper() ? List.of(leaseKey) : Lists.transform(changes, Change::key);
    return INSERT.formatted(
            tables.entries(live).sql(),
            Sql.text(leaseKey),
            Entries.LEASE_LASTS,
            tables.current(true),
            Entries.among(read),
            number)
        + changes.stream()
            .map(
                change ->
                    StoredJson.text(
                        List.of(change.key(), nullToEmpty(change.value()), change.removes())))
            .collect(joining("\n"));
  }

  private static List<Change> only(List<Change> changes, Predicate<Change> wanted) {
    return changes.stream().filter(wanted).toList();
  }
}
