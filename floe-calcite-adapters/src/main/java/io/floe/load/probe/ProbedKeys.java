package io.floe.load.probe;

import io.floe.batch.Batch;
import io.floe.clickhouse.probe.KeyProbe;
import io.floe.gate.key.TargetKeys;
import io.floe.type.Cell;
import io.floe.type.Column;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Answers the gate's questions about the target's keys by asking ClickHouse. */
public record ProbedKeys(KeyProbe probe) implements TargetKeys {
  @Override
  public boolean isEmpty() {
    return probe.isEmpty();
  }

  @Override
  public Optional<Cell> ceiling(Column column) {
    return probe.ceiling(column);
  }

  @Override
  public BitSet findAmong(List<Column> columns, List<Batch> keys) {
    return probe.findAmong(columns, keys);
  }
}
