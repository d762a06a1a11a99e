package io.floe.clickhouse.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.staging.PartitionSql;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.TableFingerprint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Replaces partitions where they stand, for a table that cannot be swapped: a replicated one, whose
 * other replicas would not follow, or a view's inner table, which would break.
 */
record ReplaceOperation(ClickHouseServer server) implements Operation {
  @Override
  public Step prepare(Step step, Cancellation cancellation) {
    TableFingerprint before = requireNonNull(step.before());
    if (TableFingerprint.of(server, step.table(), cancellation).differsIn(Partitions.NONE, before)
        || partsOf(step, cancellation).values().stream().anyMatch(parts -> parts.foreign() > 0)) {
      throw TableFingerprint.changed(step.table());
    }
    return step;
  }

  @Override
  public List<String> statements(Step step) {
    return !step.kind().isReplicated() && server.features().revivesReplacedRows(new Cancellation())
        ? PartitionSql.dropAndAttach(step.table(), step.source().name(), step.partitions())
        : PartitionSql.replace(step.table(), step.source().name(), step.partitions());
  }

  @Override
  public Optional<Step> settle(Step step) {
    Map<String, PartitionParts> all = partsOf(step, new Cancellation());
    Map<String, PartitionParts> left =
        Maps.filterValues(
            all,
            parts -> parts.old() > 0 || !parts.hasAllStaged() || parts.copies() > parts.staged());
    if (left.isEmpty()) {
      return Optional.of(step.done());
    }
    if (left.values().stream().anyMatch(parts -> parts.foreign() > 0)) {
      return Optional.empty();
    }
    // A partition that had no rows and gets none is done from the start.
    Set<String> filled = requireNonNull(step.before()).partitionIds();
    boolean isUntouched =
        all.entrySet().stream()
            .allMatch(
                entry ->
                    entry.getValue().copies() == 0
                        && entry.getValue().foreign() == 0
                        && (entry.getValue().old() > 0 || !filled.contains(entry.getKey())));
    return Optional.of(
        isUntouched ? step.sentAs(null) : step.partlyDone(List.copyOf(left.keySet())));
  }

  private Map<String, PartitionParts> partsOf(Step step, Cancellation cancellation) {
    Map<String, PartitionParts> found = PartitionParts.of(server, step, cancellation).orElseThrow();
    return Maps.toMap(step.partitions(), id -> found.getOrDefault(id, PartitionParts.NONE));
  }
}
