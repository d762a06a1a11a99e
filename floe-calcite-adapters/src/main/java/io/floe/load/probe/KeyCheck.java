package io.floe.load.probe;

import io.floe.batch.Batch;
import io.floe.batch.Execution;
import io.floe.clickhouse.probe.KeyBuffer;
import io.floe.clickhouse.probe.KeyProbe;
import io.floe.clickhouse.publish.Publication;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.TargetTable;
import io.floe.config.WriteMode;
import io.floe.gate.key.TargetKeys;
import io.floe.load.plan.LoadPlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Says which of the target's keys a load's rows must not repeat.
 *
 * <p>For an overwrite of partitions, they are those of the partitions that stay, which are known
 * only when every row has passed the gate. So its first read checks no key against the target, and
 * notes which partitions hold its keys. If one of those stays, the source is read again.
 */
public final class KeyCheck implements AutoCloseable {
  private final LoadPlan plan;
  private final Execution execution;
  private final Optional<Set<String>> replaced;
  private final List<KeyBuffer> keys = new ArrayList<>();
  private final Set<String> holdingAKey = new HashSet<>();

  /** Takes the partitions that the read before this one had rows for. */
  public KeyCheck(LoadPlan plan, Optional<Set<String>> replaced, Execution execution) {
    this.plan = plan;
    this.replaced = replaced;
    this.execution = execution;
    if (plan.identity().mode() == WriteMode.OVERWRITE_PARTITIONS && replaced.isEmpty()) {
      KeyProbe probe = new KeyProbe(plan.request(), Partitions.NONE, execution);
      List<String> partitionColumns =
          plan.strategy().localRequest().target().namesOf(TargetTable.Field::inPartitionKey);
      for (List<String> key : plan.contract().schema().keys()) {
        // Equal keys that hold the partition's columns are in the same partition.
        if (!key.containsAll(partitionColumns) && plan.request().columnNames().containsAll(key)) {
          keys.add(
              new KeyBuffer(
                  plan.request(),
                  key,
                  execution,
                  (columns, held) -> holdingAKey.addAll(probe.partitionsWith(columns, held))));
        }
      }
    }
  }

  public TargetKeys targetKeys() {
    return plan.probesKeys() || replaced.isPresent()
        ? new ProbedKeys(
            new KeyProbe(
                plan.request(), replaced.map(Partitions::of).orElse(Partitions.NONE), execution))
        : TargetKeys.NONE;
  }

  public void add(Batch accepted) {
    keys.forEach(buffer -> buffer.add(accepted));
  }

  /** Once every batch is added. */
  public Set<String> partitionsWithKeys() {
    keys.forEach(KeyBuffer::flush);
    return holdingAKey;
  }

  /** The partitions for the next read, if the keys were checked against other ones than stay. */
  public static Optional<Set<String>> nextRead(
      Optional<Set<String>> replaced, Set<String> holdingAKey, Publication publication) {
    if (holdingAKey.isEmpty() && replaced.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(publication.partitions())
        .filter(
            now ->
                replaced.isPresent() ? !now.equals(replaced.get()) : !now.containsAll(holdingAKey));
  }

  @Override
  public void close() {
    keys.forEach(KeyBuffer::close);
  }
}
