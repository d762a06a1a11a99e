package io.floe.clickhouse.publish;

import com.google.common.base.Stopwatch;
import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.merge.MergeSql;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.error.TargetState;
import java.util.Map;

/**
 * An append that readers see whole or not at all: one ATTACH PARTITION ALL adds the staged parts to
 * the target.
 */
final class StagedAppend implements Publication {
  private final WriteRequest request;
  private final Cancellation cancellation;
  private final StagedRows staging;
  private final Commit commit;
  private Map<String, Long> mergeCounts = Map.of();

  StagedAppend(WriteRequest request, Context context, StagedRows staging) {
    this.request = request;
    this.cancellation = context.cancellation();
    this.staging = staging;
    this.commit = new Commit(request.server(), cancellation);
  }

  @Override
  public void send(Batch batch) {
    staging.send(batch);
  }

  @Override
  public void prepare() {
    if (staging.rows() > 0) {
      staging.verify();
      if (request.mode().isMerge()) {
        mergeCounts =
            new MergeSql(request, staging.table().name(), staging.rows(), cancellation).counts();
      }
      staging.compact();
    }
  }

  @Override
  public void publish() {
    if (staging.rows() == 0) {
      commit.skip();
      return;
    }
    ClickHouseServer server = request.server();
    TableName target = request.target().name();
    commit.run(
        () ->
            new Commit.Attempt(
                attach(target, staging),
                new AttachEvidence(
                        server,
                        target,
                        staging.table(),
                        TableFingerprint.ofBlocks(server, target, cancellation),
                        Stopwatch.createStarted())
                    ::settle));
  }

  @Override
  public TargetState state() {
    return commit.state();
  }

  @Override
  public Map<String, Long> mergeCounts() {
    return mergeCounts;
  }

  @Override
  public void discard() {
    staging.discard();
  }

  static String attach(TableName to, StagedRows from) {
    return "ALTER TABLE " + to.sql() + " ATTACH PARTITION ALL FROM " + from.table().name().sql();
  }
}
