package io.floe.clickhouse.probe;

import io.floe.batch.Batch;
import io.floe.batch.Execution;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.type.Column;
import java.util.List;

/** Counts how many of a merge's rows have a key that a table already holds. */
public final class MatchCount implements AutoCloseable {
  private final KeyProbe probe;
  private final KeyBuffer keys;
  private long matched;

  public MatchCount(WriteRequest request, Execution execution) {
    this.probe = new KeyProbe(request, Partitions.NONE, execution);
    this.keys = new KeyBuffer(request, request.key(), execution, this::count);
  }

  public void add(Batch batch) {
    if (!probe.isEmpty()) {
      keys.add(batch);
    }
  }

  public long total() {
    keys.flush();
    return matched;
  }

  @Override
  public void close() {
    keys.close();
  }

  private void count(List<Column> columns, List<Batch> held) {
    matched += probe.findAmong(columns, held).cardinality();
  }
}
