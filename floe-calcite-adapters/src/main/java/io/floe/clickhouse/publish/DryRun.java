package io.floe.clickhouse.publish;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.commit.Journal;
import io.floe.clickhouse.probe.RowQuery;
import io.floe.clickhouse.table.StoredRows;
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
final class DryRun implements SharedPublication {
  private final WriteRequest request;
  private final Cancellation cancellation;
  private final String partitionId;
  private final BatchSettings settings;
  private final Optional<RowQuery> partitionIds;
  private final Optional<MissingKeyCount> missing;
  private final Set<String> partitions = new HashSet<>();

  /** The second request is for a table that holds rows, which a Distributed one does not. */
  DryRun(WriteRequest request, WriteRequest local, Context context) {
    List<String> key = local.target().partitionKeyParts();
    this.request = request;
    this.cancellation = context.cancellation();
    this.partitionId = key.isEmpty() ? "'all'" : "partitionId(" + String.join(", ", key) + ")";
    this.settings = new BatchSettings(local, context);
    this.missing =
        request.merge().deletes().areApplied() && !request.target().isNew()
            ? Optional.of(new MissingKeyCount(request, context.execution()))
            : Optional.empty();
    this.partitionIds =
        request.mode() == WriteMode.OVERWRITE_PARTITIONS
            ? Optional.of(new RowQuery(local, partitionId, context.execution()))
            : Optional.empty();
  }

  @Override
  public void send(Batch batch) {
    settings.next(batch);
    missing.ifPresent(count -> count.addRows(batch));
    partitionIds.ifPresent(query -> partitions.addAll(query.rowsByValue(batch).keySet()));
  }

  /**
   * Only those that the target has. It is asked for their ids, which for some types are not the
   * function's.
   */
  @Override
  public Set<String> partitions() {
    String sql =
        "SELECT DISTINCT _partition_id FROM %s WHERE has([%s], %s)"
            .formatted(
                StoredRows.of(request.target()),
                partitions.stream().map(Sql::text).collect(joining(", ")),
                partitionId);
    return request.server().query(sql, cancellation).stream()
        .map(row -> row.get(0))
        .collect(toSet());
  }

  @Override
  public void keep(Batch keys) {
    missing.ifPresent(count -> count.addKeys(keys));
  }

  @Override
  public List<TaskModels> newModels() {
    return List.of();
  }

  @Override
  public TaskShare handOver() {
    return new TaskShare(
        List.of(), List.of(), partitions, missing.map(MissingKeyCount::present).orElse(0L));
  }

  @Override
  public void adopt(List<TaskShare> shares) {
    for (TaskShare share : shares) {
      partitions.addAll(share.partitions());
      missing.ifPresent(count -> count.addPresent(share.presentKeys()));
    }
  }

  @Override
  public void prepare() {
    missing.ifPresent(MissingKeyCount::check);
  }

  @Override
  public void discard() {
    missing.ifPresent(MissingKeyCount::close);
  }

  @Override
  public void publish(Journal journal) {}

  @Override
  public TargetState state() {
    return TargetState.UNTOUCHED;
  }
}
