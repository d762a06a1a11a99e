package io.floe.clickhouse.merge;

import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.Execution;
import io.floe.clickhouse.table.KeyProbe;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.type.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.FieldVector;

/**
 * Counts how many of a merge's rows have a key that the target already holds. It collects the keys
 * of many batches for one scan of the target.
 */
public final class MatchCount implements AutoCloseable {
  private static final long MOST_ROWS = 4 << 20;

  private final KeyProbe probe;
  private final List<Integer> positions;
  private final List<Column> columns;
  private final long mostBytes;
  private final List<Batch> held = new ArrayList<>();
  private long heldRows;
  private long heldBytes;
  private long matched;

  public MatchCount(WriteRequest request, Execution execution) {
    this.probe = new KeyProbe(request.server(), request.target(), execution);
    this.positions = Lists.transform(request.key(), request.columnNames()::indexOf);
    this.columns = Lists.transform(positions, request.columns()::get);
    this.mostBytes = 4 * execution.batchBytes();
  }

  public void add(Batch batch) {
    if (probe.isEmpty()) {
      return;
    }
    Batch keys = batch.select(positions);
    held.add(keys);
    heldRows += keys.rows();
    heldBytes += keys.vectors().stream().mapToLong(FieldVector::getBufferSize).sum();
    if (heldRows >= MOST_ROWS || heldBytes >= mostBytes || held.size() >= 4096) {
      total();
    }
  }

  public long total() {
    matched += held.isEmpty() ? 0 : probe.findAmong(columns, held).cardinality();
    close();
    return matched;
  }

  @Override
  public void close() {
    held.forEach(Batch::close);
    held.clear();
    heldRows = 0;
    heldBytes = 0;
  }
}
