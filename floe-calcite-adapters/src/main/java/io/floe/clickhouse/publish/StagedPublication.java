package io.floe.clickhouse.publish;

import io.floe.batch.Batch;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.merge.MergeSql;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.error.TargetState;
import java.util.Map;

/** A publication whose batches go to a staging table, and whose target changes by one request. */
abstract class StagedPublication implements Publication {
  final WriteRequest request;
  final ClickHouseServer server;
  final TableName target;
  final Context context;
  final StagedRows staging;
  final Commit commit;
  private Map<String, Long> mergeCounts = Map.of();

  StagedPublication(WriteRequest request, Context context, StagedRows staging) {
    this.request = request;
    this.server = request.server();
    this.target = request.target().name();
    this.context = context;
    this.staging = staging;
    this.commit = new Commit(server, context.cancellation());
  }

  @Override
  public final void send(Batch batch) {
    staging.send(batch);
  }

  @Override
  public final TargetState state() {
    return commit.state();
  }

  @Override
  public final Map<String, Long> mergeCounts() {
    return mergeCounts;
  }

  final MergeSql merge() {
    return new MergeSql(request, staging.table().name(), staging.rows(), context.cancellation());
  }

  final void countMerge() {
    mergeCounts = merge().counts();
  }

  final String attachTo(TableName table) {
    return "ALTER TABLE "
        + table.sql()
        + " ATTACH PARTITION ALL FROM "
        + staging.table().name().sql();
  }
}
