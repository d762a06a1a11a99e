package io.floe.clickhouse.table;

import com.google.common.base.Suppliers;
import io.floe.batch.Batch;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ArrowIpc;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.JsonSettings;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.SqlClient;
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
  private final Execution execution;
  private final Optional<Column> leading;
  private final Supplier<List<List<String>>> last = Suppliers.memoize(this::askForLast);

  public KeyProbe(ClickHouseServer server, TargetTable target, Execution execution) {
    this.server = server;
    this.target = target;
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
    List<Column> sent = new ArrayList<>();
    List<String> structure = new ArrayList<>();
    for (Column column : columns) {
      Column part = column.named("key" + sent.size());
      sent.add(part);
      structure.add(part.name() + " " + ClickHouseTypes.ofValues(target.typeOf(column.name())));
    }
    // The inner IN lets the target's index skip the parts that cannot hold a key. The answer is a
    // bit for each row.
    String sql =
        """
        SELECT intDiv(row, 64) AS word, toInt64(groupBitOr(bitShiftLeft(toUInt64(1), toUInt8(row %% 64)))) FROM _floe_keys
        WHERE (%1$s) IN (SELECT %2$s FROM %3$s WHERE (%2$s) IN (SELECT %1$s FROM _floe_keys)) GROUP BY word
        """
            .formatted(Sql.comparable(sent), Sql.comparable(columns), target.name().sql());
    sent.add(ROW);
    structure.add("row Int32");
    Map<String, String> settings =
        new HashMap<>(JsonSettings.of(columns, server, execution.cancellation()));
    settings.put("transform_null_in", columns.stream().anyMatch(Column::nullable) ? "1" : "0");
    long[] words = new long[keys.stream().mapToInt(Batch::rows).sum() / Long.SIZE + 1];
    // Made outside the request, where a lack of memory would pass for a broken connection.
    try (Cleanup numbers = new Cleanup();
        ArrowIpc stream = new ArrowIpc(sent, numbered(keys, numbers))) {
      server
          .query(
              sql,
              new SqlClient.ExternalTable(
                  "_floe_keys", String.join(", ", structure), stream::writeTo, settings),
              execution.cancellation())
          .forEach(row -> words[Integer.parseInt(row.get(0))] = Long.parseLong(row.get(1)));
    }
    return BitSet.valueOf(words);
  }

  private List<List<String>> askForLast() {
    String table = target.name().sql();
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
