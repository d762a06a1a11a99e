package io.floe.clickhouse.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.ServerFeatures;
import io.floe.clickhouse.staging.PartitionSql;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.Topology;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Adds the staged parts to a table. On one server a single statement does that for all partitions,
 * which only a crash can cut short.
 */
record AttachOperation(ClickHouseServer server) implements Operation {
  @Override
  public Step prepare(Step step, Cancellation cancellation) {
    if (step.progress() == Step.Progress.SOME) {
      removeAttachedParts(step, cancellation);
    }
    boolean listsPartitions =
        step.partitions().isEmpty()
            && (step.kind().isReplicated()
                || !server
                    .features()
                    .takes(ServerFeatures.Syntax.ATTACH_PARTITION_ALL, cancellation));
    return step.over(
        listsPartitions
            ? Partitions.filledIn(server, step.source().name(), cancellation)
            : step.partitions(),
        TableFingerprint.ofBlocks(server, step.table(), cancellation).orElse(null));
  }

  @Override
  public List<String> statements(Step step) {
    return step.partitions().isEmpty()
        ? List.of(PartitionSql.attachAll(step.table(), step.source().name()))
        : PartitionSql.attach(step.table(), step.source().name(), step.partitions());
  }

  @Override
  public Optional<Step> settle(Step step) {
    Map<String, PartitionParts> staged =
        Maps.filterEntries(
            PartitionParts.of(server, step, new Cancellation()).orElse(Map.of()),
            entry ->
                entry.getValue().staged() > 0
                    && (step.partitions().isEmpty() || step.partitions().contains(entry.getKey())));
    if (staged.isEmpty()) {
      return Optional.empty();
    }
    Map<String, PartitionParts> left =
        new TreeMap<>(Maps.filterValues(staged, parts -> !parts.hasAllStaged()));
    boolean hasBegun =
        left.size() < staged.size()
            || left.values().stream().anyMatch(parts -> !parts.present().isEmpty());
    if (left.isEmpty() || (hasBegun && wasWhole(step))) {
      return Optional.of(step.done());
    }
    // In Cloud, a request that still runs on another server cannot be waited for.
    if (step.kind() == Topology.Kind.SHARED
        || left.values().stream().anyMatch(parts -> parts.merged() > 0)
        || !step.tableHas(requireNonNull(step.before()).uuid(), server)) {
      return Optional.empty();
    }
    return Optional.of(hasBegun ? step.partlyDone(List.copyOf(left.keySet())) : step.sentAs(null));
  }

  private boolean wasWhole(Step step) {
    return step.partitions().isEmpty() && server.hasRunSince(requireNonNull(step.sent()).at());
  }

  /**
   * A crash can leave a partition with some of its parts. The staging table must keep only the
   * others.
   */
  private void removeAttachedParts(Step step, Cancellation cancellation) {
    Collection<PartitionParts> left =
        Maps.filterKeys(
                PartitionParts.of(server, step, cancellation).orElseThrow(),
                step.partitions()::contains)
            .values();
    if (left.stream().anyMatch(parts -> parts.merged() > 0)) {
      throw new FloeException(
          ErrorCode.TARGET_CHANGED,
          "Parts of "
              + step.table()
              + " have merged, so it cannot be told which of the staged rows it has",
          "");
    }
    PartitionSql.dropParts(
            step.source().name(), left.stream().flatMap(parts -> parts.present().stream()).toList())
        .forEach(server::once);
  }
}
