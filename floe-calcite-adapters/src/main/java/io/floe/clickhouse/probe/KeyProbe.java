package io.floe.clickhouse.probe;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.StoredRows;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.type.Cell;
import io.floe.type.Column;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Asks ClickHouse which of a load's keys the target holds, so that the target's own keys never come
 * to the JVM. The keys go as external data.
 */
public final class KeyProbe {
  private final ClickHouseServer server;
  private final TargetTable target;
  private final Partitions ignored;
  private final Execution execution;
  private final Optional<Column> leading;
  private final Supplier<List<List<String>>> last = Suppliers.memoize(this::askForLast);

  /** The keys of the ignored partitions do not count. */
  public KeyProbe(WriteRequest request, Partitions ignored, Execution execution) {
    this.server = request.server();
    this.target = request.target();
    this.ignored = ignored;
    this.execution = execution;
    this.leading =
        target.namesOf(TargetTable.Field::inSortingKey).stream()
            .filter(
                name ->
                    Stream.of(name, Sql.name(name))
                        .anyMatch(
                            written ->
                                (target.engine().sortingKey() + ",").startsWith(written + ",")))
            .flatMap(name -> target.known(name).stream())
            .filter(column -> !column.nullable() && MaxValueQuery.isOrdered(column.type()))
            .findFirst();
  }

  public boolean isEmpty() {
    return last.get().isEmpty();
  }

  /**
   * The target's highest value, if it is sorted by that column. Keys that go on from there need no
   * look at it.
   */
  public Optional<Cell> ceiling(Column column) {
    return leading
        .filter(known -> known.name().equals(column.name()))
        .flatMap(known -> MaxValueQuery.parse(known.type(), last.get()));
  }

  /** The rows, counted through all the batches, that stand in the target. */
  public BitSet findAmong(List<Column> columns, List<Batch> keys) {
    // The inner IN lets the target's index skip the parts that cannot hold a key.
    return sent(columns, keys)
        .rowsWhere(
            "(%s) IN (SELECT %s %s)"
                .formatted(
                    Sql.comparable(SentKeys.asSent(columns)),
                    Sql.comparable(columns),
                    rowsWithTheKeys(columns)));
  }

  /** How many of the target's rows meet the condition, and have one of the keys. */
  public long countWith(String condition, List<Column> columns, List<Batch> keys) {
    return Long.parseLong(
        sent(columns, keys)
            .ask("SELECT count() " + rowsWithTheKeys(columns) + " AND " + condition)
            .get(0)
            .get(0));
  }

  /** The ids of the target's partitions that hold one of the keys. */
  public List<String> partitionsWith(List<Column> columns, List<Batch> keys) {
    return Lists.transform(
        sent(columns, keys).ask("SELECT DISTINCT _partition_id " + rowsWithTheKeys(columns)),
        row -> row.get(0));
  }

  private String rowsWithTheKeys(List<Column> columns) {
    return "FROM %s WHERE (%s) IN (SELECT %s FROM _floe_keys)%s"
        .formatted(
            StoredRows.of(target),
            Sql.comparable(columns),
            Sql.comparable(SentKeys.asSent(columns)),
            ignored.equals(Partitions.NONE) ? "" : " AND NOT " + ignored.filter());
  }

  private SentKeys sent(List<Column> columns, List<Batch> keys) {
    return new SentKeys(
        server,
        columns,
        columns.stream()
            .map(column -> ClickHouseTypes.ofValues(target.typeOf(column.name())))
            .toList(),
        keys,
        execution);
  }

  private List<List<String>> askForLast() {
    String table = StoredRows.of(target);
    if (leading.isEmpty()) {
      return server.query("SELECT 1 FROM " + table + " LIMIT 1", execution.cancellation());
    }
    String name = Sql.name(leading.get().name());
    String text = MaxValueQuery.text(leading.get().type(), name);
    String sql = "SELECT %s FROM %s ORDER BY %s DESC LIMIT 1".formatted(text, table, name);
    return server.query(sql, execution.cancellation());
  }
}
