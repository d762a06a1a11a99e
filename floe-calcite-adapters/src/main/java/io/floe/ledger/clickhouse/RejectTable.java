package io.floe.ledger.clickhouse;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.primitives.Ints;
import io.floe.batch.Cancellation;
import io.floe.batch.Violation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.ServerAddress;
import io.floe.clickhouse.client.Sql;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.RejectReader;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredReject;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the rejected rows. A list counts only while an entry names it, so these requests
 * need no lease.
 */
record RejectTable(Entries entries) {
  /** About so many characters go into one request, or come in one answer. */
  private static final int PAGE_CHARACTERS = 2 << 20;

  private static final TypeReference<List<Violation>> ERRORS = new TypeReference<>() {};
  private static final TypeReference<Map<String, String>> TEXTS = new TypeReference<>() {};
  private static final int FIRST_PAGE_ROWS = 64;
  private static final int MOST_PAGE_ROWS = 20_000;

  /** An empty one, on the session's server. */
  RejectList newList(String runId) {
    return entries.request(
        "write",
        () -> {
          LedgerTables tables = entries.tables();
          return new RejectList(
              runId,
              UUID.randomUUID().toString(),
              tables.sharesRejects() ? null : tables.server().address(new Cancellation()));
        });
  }

  /** Adds rows to one list. One thread uses it at a time. */
  final class Appender {
    private final RejectList list;
    private final String entity;
    private final String target;
    private final boolean dryRun;
    private final StringBuilder lines = new StringBuilder();
    private boolean isEmpty = true;

    private Appender(RejectList list, String entity, String target, boolean dryRun) {
      this.list = list;
      this.entity = entity;
      this.target = target;
      this.dryRun = dryRun;
    }

    RejectList list() {
      return list;
    }

    /** Its list, once that has every row so far. Absent if there is none. */
    Optional<RejectList> flushed() {
      flush();
      return isEmpty ? Optional.empty() : Optional.of(list);
    }

    /** Takes a list on the same server, which has rows. */
    void addAll(RejectList other) {
      copy(other, list);
      isEmpty = false;
    }

    void add(StoredReject reject) {
      lines
          .append(
              StoredJson.text(
                  Arrays.asList(
                      list.runId(),
                      entity,
                      target,
                      reject.rejectedAt(),
                      dryRun,
                      reject.rowIndex(),
                      reject.errorsJson(),
                      reject.rowDataJson(),
                      reject.key() == null ? null : StoredJson.text(reject.key()),
                      list.id())))
          .append('\n');
      isEmpty = false;
      if (lines.length() >= PAGE_CHARACTERS) {
        flush();
      }
    }

    /** A request that is repeated adds equal rows, which count once. */
    void flush() {
      if (!lines.isEmpty()) {
        change(
            list,
            tables ->
                "INSERT INTO "
                    + tables.rejects().sql()
                    + " SETTINGS date_time_input_format = 'best_effort' FORMAT JSONCompactEachRow\n"
                    + lines);
        lines.setLength(0);
      }
    }
  }

  Appender appender(RejectList list, String entity, String target, boolean dryRun) {
    return new Appender(list, entity, target, dryRun);
  }

  /** A new list of that run, with the same rows. */
  RejectList copy(RejectList list, String runId) {
    RejectList copy = new RejectList(runId, UUID.randomUUID().toString(), list.server());
    copy(list, copy);
    return copy;
  }

  private void copy(RejectList list, RejectList copy) {
    change(
        list,
        tables ->
            "INSERT INTO %1$s SELECT * REPLACE (%2$s AS run_id, %3$s AS list_id) FROM (SELECT * FROM %1$s FINAL WHERE %4$s) SETTINGS select_sequential_consistency = 1"
                .formatted(
                    tables.rejects().sql(),
                    Sql.text(copy.runId()),
                    Sql.text(copy.id()),
                    list.filter()));
  }

  /** ClickHouse does it in the background, by writing the parts that hold them again. */
  void delete(RejectList list) {
    change(
        list, tables -> "ALTER TABLE " + tables.rejects().sql() + " DELETE WHERE " + list.filter());
  }

  /**
   * Returns once the rows of those runs are gone from each server that answers, but for those
   * lists.
   */
  void deleteRuns(Collection<String> runIds, Collection<RejectList> kept) {
    String filter =
        "run_id IN (%s) AND list_id NOT IN (%s)"
            .formatted(
                runIds.stream().map(Sql::text).collect(joining(", ")),
                Stream.concat(
                        Stream.of(""),
                        kept.stream()
                            .filter(list -> runIds.contains(list.runId()))
                            .map(RejectList::id))
                    .map(Sql::text)
                    .collect(joining(", ")));
    entries.request(
        "purge",
        () -> {
          LedgerTables tables = entries.tables();
          for (ClickHouseServer server :
              tables.sharesRejects()
                  ? List.of(tables.server())
                  : entries.database().connection().everyServer(new Cancellation())) {
            if (!tables
                .on(server)
                .query(
                    "SELECT 1 FROM %s WHERE %s LIMIT 1".formatted(tables.rejects().sql(), filter),
                    new Cancellation())
                .isEmpty()) {
              tables
                  .on(server)
                  .query(
                      "ALTER TABLE %s DELETE WHERE %s SETTINGS mutations_sync = 1"
                          .formatted(tables.rejects().sql(), filter),
                      new Cancellation());
            }
          }
          return true;
        });
  }

  /** A page at a time, so that no request stays open while its reader waits. */
  RejectReader read(Optional<RejectList> list) {
    return new RejectReader() {
      private Iterator<List<String>> page = Collections.emptyIterator();
      private long last = -1;
      private int pageRows = list.isPresent() ? FIRST_PAGE_ROWS : 0;

      @Override
      protected @Nullable StoredReject computeNext() {
        if (!page.hasNext() && pageRows > 0) {
          List<List<String>> rows = page(list.orElseThrow(), last, pageRows);
          long characters = rows.stream().flatMap(List::stream).mapToLong(String::length).sum();
          pageRows =
              rows.size() < pageRows
                  ? 0
                  : Ints.constrainToRange(
                      (int) ((long) PAGE_CHARACTERS * pageRows / characters), 1, MOST_PAGE_ROWS);
          page = rows.iterator();
        }
        if (!page.hasNext()) {
          return endOfData();
        }
        StoredReject reject = parse(page.next());
        last = reject.rowIndex();
        return reject;
      }

      @Override
      public void close() {}
    };
  }

  private List<List<String>> page(RejectList list, long after, int rows) {
    return entries.read(
        tables ->
            holding(list, tables)
                .query(
                    "SELECT row_index, toUnixTimestamp64Micro(rejected_at), errors, row_data, ifNull(primary_key, 'null') FROM %s WHERE %s AND row_index > %s ORDER BY row_index LIMIT 1 BY row_index LIMIT %s SETTINGS select_sequential_consistency = 1"
                        .formatted(tables.rejects().sql(), list.filter(), after, rows),
                    new Cancellation()));
  }

  private static StoredReject parse(List<String> row) {
    try {
      return new StoredReject(
          StoredJson.FORMAT_VERSION,
          Long.parseLong(row.get(0)),
          Entries.instant(row.get(1)).toString(),
          StoredJson.MAPPER.readValue(row.get(2), ERRORS),
          StoredJson.MAPPER.readValue(row.get(3), TEXTS),
          StoredJson.MAPPER.readValue(row.get(4), TEXTS));
    } catch (JacksonException e) {
      // The parser's message would quote the rejected values.
      throw new FloeException(
          ErrorCode.REPORT_FAILED, "A rejected row in the ledger is damaged", "Purge its run");
    }
  }

  private void change(RejectList list, Function<LedgerTables, String> statement) {
    entries.request(
        "write",
        () -> {
          LedgerTables tables = entries.tables();
          return holding(list, tables).query(statement.apply(tables), new Cancellation());
        });
  }

  private LedgerTables holding(RejectList list, LedgerTables tables) {
    ServerAddress address = list.server();
    if (address == null || address.equals(tables.server().address(new Cancellation()))) {
      return tables;
    }
    return tables.on(
        address
            .findAmong(List.of(entries.database().connection()), any -> true, new Cancellation())
            .orElseThrow(
                () ->
                    new FloeException(
                        ErrorCode.REPORT_FAILED,
                        "The rejects of run %s are on the server %s, to which the ledger's connection does not lead"
                            .formatted(list.runId(), address.server()),
                        "Connect through "
                            + address.url()
                            + ", or list that server under the connection's nodes")));
  }
}
