package io.floe.clickhouse.publish;

import io.floe.batch.Batch;
import io.floe.clickhouse.commit.Journal;
import io.floe.clickhouse.probe.RowQuery;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.WriteMode;
import io.floe.error.TargetState;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The publication of a dry run. It writes nothing, but still works out each batch's settings, so
 * that it fails where a real load would.
 */
final class DryRun implements Publication {
  private final BatchSettings settings;
  private final Optional<RowQuery> partitionIds;
  private final Set<String> partitions = new HashSet<>();

  /** Takes the request for a table that holds rows, which a Distributed one does not. */
  DryRun(WriteRequest request, Context context) {
    this.settings = new BatchSettings(request, context);
    List<String> key = request.target().partitionKeyParts();
    this.partitionIds =
        request.mode() == WriteMode.OVERWRITE_PARTITIONS
            ? Optional.of(
                new RowQuery(
                    request,
                    key.isEmpty() ? "'all'" : "partitionId(" + String.join(", ", key) + ")",
                    context.execution()))
            : Optional.empty();
  }

  @Override
  public void send(Batch batch) {
    settings.next(batch);
    partitionIds.ifPresent(query -> partitions.addAll(query.rowsByValue(batch).keySet()));
  }

  @Override
  public Set<String> partitions() {
    return partitions;
  }

  @Override
  public void publish(Journal journal) {}

  @Override
  public TargetState state() {
    return TargetState.UNTOUCHED;
  }
}
