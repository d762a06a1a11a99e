package io.floe.clickhouse.publish;

import static java.util.stream.Collectors.joining;

import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ArrowIpc;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Map;

/**
 * Sends a load's batches to a staging table, and checks that all their rows arrived. The table is
 * made with the first batch.
 */
final class StagedRows {
  /**
   * ClickHouse slows a partition's writers from 1,000 parts and stops a table's at 100,000; ATTACH
   * checks neither.
   */
  private static final int MOST_PARTS_PER_PARTITION = 500;

  /** No more than these are ever worth a merge. */
  private static final int FEW_PARTS = 100;

  private static final int MOST_PARTS = 10_000;

  private final WriteRequest request;
  private final ClickHouseServer server;
  private final Cancellation cancellation;
  private final BatchSettings settings;
  private final StagingTable table;
  private final String definition;
  private boolean mayExist;
  private long batches;
  private long rows;
  private long parts;

  /** The last argument is as for {@link StagingTable#create}. */
  StagedRows(WriteRequest request, Publication.Context context, String definition) {
    this.definition = definition;
    this.request = request;
    this.server = request.server();
    this.cancellation = context.cancellation();
    this.settings = new BatchSettings(request, context);
    this.table = new StagingTable(request, context);
  }

  StagingTable table() {
    return table;
  }

  long rows() {
    return rows;
  }

  void send(Batch batch) {
    Map<String, String> resolved = settings.next(batch);
    if (!mayExist) {
      mayExist = true;
      table.create(definition);
    }
    // Made outside the request, where a lack of memory would pass for a broken connection.
    try (ArrowIpc stream = new ArrowIpc(request.columns(), List.of(batch))) {
      server.retrying(
          cancellation,
          () -> {
            server.insert(
                table.name(), request.columnsSql(), stream::writeTo, resolved, cancellation);
            return true;
          });
    }
    batches++;
    rows += batch.rows();
  }

  /**
   * Checks that the table holds exactly the rows that were sent, in the types that the gate cast
   * them to.
   */
  void verify() {
    // One batch is never compacted, and asking would be a good part of a small load's time.
    String countOfParts =
        batches > 1
            ? "(SELECT active_parts FROM system.tables WHERE " + table.name().filter() + ")"
            : "0";
    List<String> found =
        server.row(
            """
                SELECT count(), %3$s,
                       (SELECT arrayStringConcat(groupArray(part), ', ')
                        FROM (SELECT name || ' ' || type AS part FROM system.columns WHERE %2$s ORDER BY position))
                FROM %1$s SETTINGS final = 0
                """
                .formatted(table.name().sql(), table.name().filter(), countOfParts),
            cancellation);
    if (Long.parseLong(found.get(0)) != rows) {
      throw new FloeException(
          ErrorCode.STAGING_MISMATCH,
          "%s rows were sent to the staging table, but it shows %s".formatted(rows, found.get(0)),
          "Run the statement again if the server has restarted. Else check for a row policy on the"
              + " database, or a setting that drops rows");
    }
    if (!found
        .get(2)
        .equals(
            request.target().columns().stream()
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", ")))) {
      throw new FloeException(
          ErrorCode.TARGET_CHANGED,
          "The columns of " + request.target().name() + " were altered after the load was planned",
          "Run the statement again");
    }
    parts = Long.parseLong(found.get(1));
  }

  /**
   * Merges the parts if they would crowd the target. The rows are right without it, so a refusal is
   * no failure.
   */
  void compact() {
    if ((batches > FEW_PARTS && crowdsAPartition()) || (batches > 1 && parts > MOST_PARTS)) {
      server.queryIfAllowed("OPTIMIZE TABLE " + table.name().sql() + " FINAL", cancellation);
    }
  }

  void discard() {
    if (mayExist) {
      table.discard();
    }
  }

  /**
   * A batch adds at most one part to each. A table with limits of its own is taken to have low
   * ones.
   */
  private boolean crowdsAPartition() {
    return request.target().engine().clause().contains("parts_to_")
        || server
            .query(
                "SELECT active_parts FROM system.tables WHERE " + request.target().name().filter(),
                cancellation)
            .stream()
            .anyMatch(row -> Long.parseLong(row.get(0)) + batches > MOST_PARTS_PER_PARTITION);
  }
}
