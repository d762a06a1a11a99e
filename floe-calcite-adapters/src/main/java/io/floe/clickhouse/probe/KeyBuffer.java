package io.floe.clickhouse.probe;

import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.Execution;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;

/** Collects the keys of many batches, so that one scan of the target answers for them all. */
public final class KeyBuffer implements AutoCloseable {
  private static final long MOST_ROWS = 4 << 20;
  private static final int MOST_BATCHES = 4096;

  private final List<Integer> positions;
  private final List<Column> columns;
  private final long mostBytes;
  private final BiConsumer<List<Column>, List<Batch>> question;
  private final List<Batch> held = new ArrayList<>();
  private long heldRows;
  private long heldBytes;

  /** The question is handed the key's columns and their batches, which it must not keep. */
  public KeyBuffer(
      WriteRequest request,
      List<String> key,
      Execution execution,
      BiConsumer<List<Column>, List<Batch>> question) {
    this.positions = Lists.transform(key, request.columnNames()::indexOf);
    this.columns = Lists.transform(positions, request.columns()::get);
    this.mostBytes = 4 * execution.batchBytes();
    this.question = question;
  }

  /** Takes a batch of all the load's columns. */
  public void add(Batch batch) {
    hold(batch.select(positions));
  }

  /** Takes a batch of the key's columns alone. */
  public void addKeys(Batch batch) {
    hold(batch.select(IntStream.range(0, positions.size()).boxed().toList()));
  }

  private void hold(Batch keys) {
    held.add(keys);
    heldRows += keys.rows();
    heldBytes += keys.vectors().stream().mapToLong(FieldVector::getBufferSize).sum();
    if (heldRows >= MOST_ROWS || heldBytes >= mostBytes || held.size() >= MOST_BATCHES) {
      flush();
    }
  }

  /** Asks the question of the keys that it holds. */
  public void flush() {
    if (!held.isEmpty()) {
      question.accept(columns, held);
    }
    close();
  }

  @Override
  public void close() {
    held.forEach(Batch::close);
    held.clear();
    heldRows = 0;
    heldBytes = 0;
  }
}
