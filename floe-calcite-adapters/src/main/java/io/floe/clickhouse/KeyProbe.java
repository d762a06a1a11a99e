package io.floe.clickhouse;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.io.ByteSource;
import io.floe.batch.Batch;
import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.batch.Execution;
import io.floe.source.jdbc.ClickHouseTypes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;

/**
 * Asks ClickHouse which of a batch's keys the target holds, so that the target's own keys never
 * come to the JVM. The keys go as external data.
 */
public final class KeyProbe {
  private static final Column ROW = new Column("row", ColumnType.signed(32), false);

  private final ClickHouseServer server;
  private final TargetTable target;
  private final Execution execution;
  private final Supplier<Boolean> targetIsEmpty = Suppliers.memoize(this::askIfEmpty);

  public KeyProbe(ClickHouseServer server, TargetTable target, Execution execution) {
    this.server = server;
    this.target = target;
    this.execution = execution;
  }

  /** The rows of {@code keys} that stand in the target. */
  public BitSet findAmong(List<Column> columns, Batch keys) {
    BitSet found = new BitSet();
    if (targetIsEmpty.get()) {
      return found;
    }
    List<Column> sent = new ArrayList<>();
    List<String> structure = new ArrayList<>();
    for (Column column : columns) {
      Column part = column.named("key" + sent.size());
      sent.add(part);
      structure.add(part.name() + " " + ClickHouseTypes.ofValues(target.typeOf(column.name())));
    }
    String ours =
        sent.stream().map(part -> Sql.comparable(part, part.name())).collect(joining(", "));
    String theirs = Sql.comparable(columns);
    // The inner IN lets the target's index skip the parts that cannot hold a key.
    String sql =
        "SELECT row FROM _floe_keys WHERE (%1$s) IN (SELECT %2$s FROM %3$s WHERE (%2$s) IN (SELECT %1$s FROM _floe_keys))"
            .formatted(ours, theirs, target.name().sql());
    sent.add(ROW);
    structure.add("row Int32");
    server
        .query(
            sql,
            new SqlClient.ExternalTable(
                "_floe_keys",
                String.join(", ", structure),
                numbered(sent, keys),
                JsonSettings.of(columns, server, execution.cancellation())),
            execution.cancellation())
        .forEach(row -> found.set(Integer.parseInt(row.get(0))));
    return found;
  }

  private boolean askIfEmpty() {
    return server
        .query("SELECT 1 FROM " + target.name().sql() + " LIMIT 1", execution.cancellation())
        .isEmpty();
  }

  private ByteSource numbered(List<Column> columns, Batch keys) {
    try (IntVector numbers = new IntVector(ROW.name(), execution.allocator())) {
      numbers.allocateNew(keys.rows());
      for (int row = 0; row < keys.rows(); row++) {
        numbers.set(row, row);
      }
      numbers.setValueCount(keys.rows());
      List<FieldVector> vectors = new ArrayList<>(keys.vectors());
      vectors.add(numbers);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      ArrowIpc.write(columns, new Batch(vectors, keys.rows()), bytes);
      return ByteSource.wrap(bytes.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
