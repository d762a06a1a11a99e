package io.floe.clickhouse.staging;

import static java.util.stream.Collectors.joining;

import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ArrowIpc;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends a load's batches to a holding table, and checks that all their rows arrived. The table is
 * made with the first batch.
 */
public final class StagedRows {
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
  private final StagingTables tables;
  private @Nullable StagingRecord table;
  private @Nullable StagingRecord model;
  private long batches;
  private long rows;
  private long parts;

  public StagedRows(WriteRequest request, StagingTables tables, Cancellation cancellation) {
    this.request = request;
    this.server = request.server();
    this.cancellation = cancellation;
    this.tables = tables;
  }

  public StagingRecord table() {
    if (table == null) {
      table = model == null ? tables.holding(request.target(), true) : tables.branchOff(model);
    }
    return table;
  }

  /** Makes the table that the load's tasks copy. */
  public StagingRecord newModel() {
    return tables.model(request.target());
  }

  /** For a task, before its first batch. */
  public void branchOff(StagingRecord ofTheLoad) {
    model = ofTheLoad;
  }

  /** What it holds, after its last batch. */
  public Branch branch() {
    return rows == 0 ? Branch.EMPTY : new Branch(table().name(), rows, batches);
  }

  /** Takes one branch for each task in place of any batch, as links to their parts. */
  public void adopt(List<Branch> branches) {
    List<TableName> filled = branches.stream().map(Branch::table).filter(Objects::nonNull).toList();
    if (!filled.isEmpty()) {
      // A statement whose answer is lost may yet run, so each try fills a new table.
      table =
          server.retrying(
              cancellation,
              () -> {
                StagingRecord all = tables.holding(request.target(), false);
                for (TableName branch : filled) {
                  PartitionSql.attach(
                          all.name(), branch, Partitions.filledIn(server, branch, cancellation))
                      .forEach(sql -> server.work(sql, Map.of(), cancellation));
                }
                return all;
              });
    }
    rows = branches.stream().mapToLong(Branch::rows).sum();
    batches = branches.stream().mapToLong(Branch::batches).sum();
  }

  /** The rows of any staging table. */
  public static long count(ClickHouseServer server, TableName table, Cancellation cancellation) {
    return Long.parseLong(
        server
            .row("SELECT count() FROM " + table.sql() + " SETTINGS final = 0", cancellation)
            .get(0));
  }

  /**
   * The same for a holding table that ClickHouse has filled, once its parts are few enough to
   * attach.
   */
  public static long compacted(
      ClickHouseServer server, TableName table, Cancellation cancellation) {
    String crowded =
        "SELECT 1 FROM %s GROUP BY _partition_id HAVING uniqExact(_part) > %s SETTINGS final = 0"
            .formatted(table.sql(), FEW_PARTS);
    long rows = count(server, table, cancellation);
    if (rows <= FEW_PARTS || server.query(crowded, cancellation).isEmpty()) {
      return rows;
    }
    server.queryIfAllowed("OPTIMIZE TABLE " + table.sql() + " FINAL", cancellation);
    return count(server, table, cancellation);
  }

  public long rows() {
    return rows;
  }

  public void send(Batch batch, Map<String, String> settings) {
    TableName name = table().name();
    // Made outside the request, where a lack of memory would pass for a broken connection.
    try (ArrowIpc stream = new ArrowIpc(request.columns(), List.of(batch))) {
      server.retrying(
          cancellation,
          () -> {
            server.insert(name, request.columnsSql(), stream::writeTo, settings, cancellation);
            return true;
          });
    } catch (FloeException e) {
      throw tables.explain(e);
    }
    batches++;
    rows += batch.rows();
  }

  /**
   * Checks that the table holds exactly the rows that were sent, in the types that the gate cast
   * them to.
   */
  public void verify() {
    // One batch is never compacted, and asking would be a good part of a small load's time.
    String countOfParts =
        batches > 1
            ? "(SELECT active_parts FROM system.tables WHERE " + table().name().filter() + ")"
            : "0";
    List<String> found =
        server.row(
            """
                SELECT count(), %3$s,
                       (SELECT arrayStringConcat(groupArray(part), ', ')
                        FROM (SELECT name || ' ' || type AS part FROM system.columns WHERE %2$s ORDER BY position)),
                       (SELECT sum(length(dependencies_table)) FROM system.tables WHERE %4$s)
                FROM %1$s SETTINGS final = 0
                """
                .formatted(
                    table().name().sql(),
                    table().name().filter(),
                    countOfParts,
                    request.target().name().filter()),
            cancellation);
    if (Long.parseLong(found.get(0)) != rows) {
      throw new FloeException(
          ErrorCode.STAGING_MISMATCH,
          "%s rows were sent to the staging table, but it shows %s".formatted(rows, found.get(0)),
          "Run the statement again if the server has restarted. Else check for a row policy on the"
              + " database, or a setting that drops rows");
    }
    // A table that is to change was copied from the plan itself.
    if (!request.target().isChanged()
        && (!found
                .get(2)
                .equals(
                    request.target().columns().stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(joining(", ")))
            || Long.parseLong(found.get(3)) != request.target().topology().views().size())) {
      throw new FloeException(
          ErrorCode.TARGET_CHANGED,
          "The columns or the views of "
              + request.target().name()
              + " were altered after the load was planned",
          "Run the statement again");
    }
    parts = Long.parseLong(found.get(1));
  }

  /**
   * Merges the parts if they would crowd the target. The rows are right without it, so a refusal is
   * no failure.
   */
  public void compact() {
    if ((batches > FEW_PARTS && crowdsAPartition()) || (batches > 1 && parts > MOST_PARTS)) {
      server.queryIfAllowed("OPTIMIZE TABLE " + table().name().sql() + " FINAL", cancellation);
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
