package io.floe.clickhouse.probe;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ArrowIpc;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.JsonSettings;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.SqlClient;
import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.StoredRows;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.IntVector;

/**
 * Asks ClickHouse which of a load's keys the target holds, so that the target's own keys never come
 * to the JVM. The keys go as external data.
 */
public final class KeyProbe {
  private static final Column ROW = new Column("row", ColumnType.signed(32), false);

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
    // The inner IN lets the target's index skip the parts that cannot hold a key. The answer is a
    // bit for each row.
    String sql =
        """
        SELECT intDiv(row, 64) AS word, toInt64(groupBitOr(bitShiftLeft(toUInt64(1), toUInt8(row %% 64)))) FROM _floe_keys
        WHERE (%s) IN (SELECT %s %s) GROUP BY word
        """
            .formatted(
                Sql.comparable(asSent(columns)), Sql.comparable(columns), rowsWithTheKeys(columns));
    long[] words = new long[keys.stream().mapToInt(Batch::rows).sum() / Long.SIZE + 1];
    ask(sql, columns, keys)
        .forEach(row -> words[Integer.parseInt(row.get(0))] = Long.parseLong(row.get(1)));
    return BitSet.valueOf(words);
  }

  /** How many of the target's rows meet the condition, and have one of the keys. */
  public long countWith(String condition, List<Column> columns, List<Batch> keys) {
    return Long.parseLong(
        ask("SELECT count() " + rowsWithTheKeys(columns) + " AND " + condition, columns, keys)
            .get(0)
            .get(0));
  }

  /** The ids of the target's partitions that hold one of the keys. */
  public List<String> partitionsWith(List<Column> columns, List<Batch> keys) {
    return Lists.transform(
        ask("SELECT DISTINCT _partition_id " + rowsWithTheKeys(columns), columns, keys),
        row -> row.get(0));
  }

  private String rowsWithTheKeys(List<Column> columns) {
    return "FROM %s WHERE (%s) IN (SELECT %s FROM _floe_keys)%s"
        .formatted(
            StoredRows.of(target),
            Sql.comparable(columns),
            Sql.comparable(asSent(columns)),
            ignored.equals(Partitions.NONE) ? "" : " AND NOT " + ignored.filter());
  }

  private static List<Column> asSent(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(place -> columns.get(place).named("key" + place))
        .toList();
  }

  private List<List<String>> ask(String sql, List<Column> columns, List<Batch> keys) {
    List<Column> sent = new ArrayList<>(asSent(columns));
    List<String> structure = new ArrayList<>();
    for (int place = 0; place < columns.size(); place++) {
      structure.add(
          sent.get(place).name()
              + " "
              + ClickHouseTypes.ofValues(target.typeOf(columns.get(place).name())));
    }
    sent.add(ROW);
    structure.add("row Int32");
    Map<String, String> settings =
        new HashMap<>(JsonSettings.of(columns, server, execution.cancellation()));
    settings.put("transform_null_in", columns.stream().anyMatch(Column::nullable) ? "1" : "0");
    // Made outside the request, where a lack of memory would pass for a broken connection.
    try (Cleanup numbers = new Cleanup();
        ArrowIpc stream = new ArrowIpc(sent, numbered(keys, numbers))) {
      return server.query(
          sql,
          new SqlClient.ExternalTable(
              "_floe_keys", String.join(", ", structure), stream::writeTo, settings),
          execution.cancellation());
    }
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

  /** The same batches, each row with its number. */
  private List<Batch> numbered(List<Batch> keys, Cleanup owner) {
    List<Batch> numbered = new ArrayList<>();
    int next = 0;
    for (Batch batch : keys) {
      IntVector numbers = owner.own(new IntVector(ROW.name(), execution.allocator()));
      numbers.allocateNew(batch.rows());
      for (int row = 0; row < batch.rows(); row++) {
        numbers.set(row, next++);
      }
      numbers.setValueCount(batch.rows());
      numbered.add(
          new Batch(
              Stream.concat(batch.vectors().stream(), Stream.of(numbers)).toList(), batch.rows()));
    }
    return numbered;
  }
}
