package io.floe.clickhouse.probe;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.floe.batch.Batch;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ArrowIpc;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.JsonSettings;
import io.floe.clickhouse.client.SqlClient;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.IntVector;

/**
 * Sends keys with a query, as the table {@code _floe_keys} with the columns "key0" and so on, and
 * "row".
 */
record SentKeys(
    ClickHouseServer server,
    List<Column> columns,
    List<String> types,
    List<Batch> keys,
    Execution execution) {
  private static final Column ROW = new Column("row", ColumnType.signed(32), false);

  /** Under the names that they are sent with. */
  static List<Column> asSent(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(place -> columns.get(place).named("key" + place))
        .toList();
  }

  /**
   * The rows, counted through all the batches, that meet a condition. The answer is a bit for each.
   */
  BitSet rowsWhere(String condition) {
    long[] words = new long[keys.stream().mapToInt(Batch::rows).sum() / Long.SIZE + 1];
    ask("SELECT intDiv(row, 64) AS word, toInt64(groupBitOr(bitShiftLeft(toUInt64(1), toUInt8(row % 64)))) FROM _floe_keys WHERE "
            + condition
            + " GROUP BY word")
        .forEach(row -> words[Integer.parseInt(row.get(0))] = Long.parseLong(row.get(1)));
    return BitSet.valueOf(words);
  }

  List<List<String>> ask(String sql) {
    List<Column> sent = new ArrayList<>(asSent(columns));
    String structure =
        Streams.zip(sent.stream(), types.stream(), (column, type) -> column.name() + " " + type)
            .collect(joining(", ", "", ", row Int32"));
    sent.add(ROW);
    Map<String, String> settings =
        new HashMap<>(JsonSettings.of(columns, server, execution.cancellation()));
    settings.put("transform_null_in", columns.stream().anyMatch(Column::nullable) ? "1" : "0");
    // Made outside the request, where a lack of memory would pass for a broken connection.
    try (Cleanup numbers = new Cleanup();
        ArrowIpc stream = new ArrowIpc(sent, numbered(numbers))) {
      return server.query(
          sql,
          new SqlClient.ExternalTable("_floe_keys", structure, stream::writeTo, settings),
          execution.cancellation());
    }
  }

  /** The same batches, each row with its number. */
  private List<Batch> numbered(Cleanup owner) {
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
