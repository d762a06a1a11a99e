package io.floe.ledger.clickhouse;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.batch.Worker;
import io.floe.clickhouse.client.Sql;
import io.floe.error.FloeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the ledger's entries for one statement. A ledger that does not exist yet has none. */
final class Entries {
  /** The condition that a lease's entry has been renewed in time, by the server's clock. */
  static final String LEASE_LASTS =
      "toUnixTimestamp64Milli(now64(3)) - toUnixTimestamp64Milli(written_at) <= JSONExtractInt(value, 'length_ms')";

  /**
   * How long a cancelled statement waits for the ledger, in which it still records how it ended.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** So many stay below the limit on the size of a statement. */
  private static final int KEYS_PER_QUERY = 500;

  private final LedgerDatabase database;
  private final Cancellation cancellation;
  private volatile @Nullable LedgerTables written;

  Entries(LedgerDatabase database, Cancellation cancellation) {
    this.database = database;
    this.cancellation = cancellation;
  }

  LedgerDatabase database() {
    return database;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** From now on it reads where the statement writes, and tables that are missing are an error. */
  void keepTo(LedgerTables tables) {
    written = tables;
  }

  /** For a request that writes. */
  LedgerTables tables() {
    LedgerTables tables = written;
    return tables == null ? database.findOrCreate(new Cancellation()) : tables;
  }

  /**
   * The live entries, and those of some other keys as they were just before or at the same time.
   */
  LiveEntries live(Collection<String> keys) {
    String live = "startsWith(key, " + Sql.text(Kind.LIVE) + ")";
    return new LiveEntries(
        read(
            tables ->
                tables.inKeeper() || keys.isEmpty() || keys.size() > KEYS_PER_QUERY
                    ? Stream.concat(
                            byKeys(tables, keys).stream(), select(tables, true, live).stream())
                        .toList()
                    : select(tables, true, live + " OR " + among(keys))));
  }

  Optional<Entry> get(String key) {
    return get(List.of(key)).stream().findFirst();
  }

  List<Entry> get(Collection<String> keys) {
    return read(tables -> byKeys(tables, keys));
  }

  /** Those of a kind that is not live, which meet a condition in SQL. */
  List<Entry> all(Kind kind, String condition) {
    return read(
        tables ->
            select(
                tables,
                false,
                "startsWith(key, %s) AND %s".formatted(Sql.text(kind.prefix()), condition)));
  }

  /** Its requests are not cancelled, but abandoned soon after a cancel. */
  <T> List<T> read(Function<LedgerTables, List<T>> query) {
    return request(
        "read",
        () -> {
          if (written != null) {
            return query.apply(tables());
          }
          try {
            return database.find(new Cancellation()).map(query).orElse(List.of());
          } catch (FloeException e) {
            if (!LedgerDatabase.isMissing(e)) {
              throw e;
            }
            database.forget();
            return List.of();
          }
        });
  }

  <T> T request(String verb, Supplier<T> step) {
    try {
      return patiently(step);
    } catch (FloeException e) {
      throw database.explain(verb, e);
    }
  }

  <T> T patiently(Supplier<T> step) {
    try (Worker worker = new Worker("ledger", cancellation, Optional.of(PATIENCE))) {
      return worker.call(step, unclaimed -> {});
    }
  }

  static String among(Collection<String> keys) {
    return keys.stream().map(Sql::text).collect(joining(", ", "key IN (", ")"));
  }

  private static List<Entry> byKeys(LedgerTables tables, Collection<String> keys) {
    return Lists.partition(List.copyOf(keys), KEYS_PER_QUERY).stream()
        .flatMap(some -> select(tables, false, among(some)).stream())
        .toList();
  }

  private static List<Entry> select(LedgerTables tables, boolean live, String condition) {
    String sql =
        "SELECT key, value, toUnixTimestamp64Micro(written_at), toUnixTimestamp64Micro(now64(6)) FROM %s WHERE (%s) AND NOT removed"
            .formatted(tables.current(live), condition);
    return tables.query(sql, new Cancellation()).stream()
        .map(
            row ->
                new Entry(
                    row.get(0),
                    row.get(1),
                    instant(row.get(2)),
                    Duration.between(instant(row.get(2)), instant(row.get(3)))))
        .toList();
  }

  static Instant instant(String epochMicros) {
    return Instant.EPOCH.plus(Long.parseLong(epochMicros), ChronoUnit.MICROS);
  }
}
