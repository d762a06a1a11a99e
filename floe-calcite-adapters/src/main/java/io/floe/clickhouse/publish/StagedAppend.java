package io.floe.clickhouse.publish;

import com.google.common.base.Stopwatch;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.WriteRequest;
import java.util.Optional;

/**
 * An append that readers see whole or not at all: one ATTACH PARTITION ALL adds the staged parts to
 * the target.
 */
final class StagedAppend extends StagedPublication {
  StagedAppend(WriteRequest request, Context context, StagedRows staging) {
    super(request, context, staging);
  }

  @Override
  public void prepare() {
    if (staging.rows() > 0) {
      staging.verify();
      if (request.mode().isMerge()) {
        countMerge();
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
    commit.run(
        () -> {
          Optional<TableFingerprint> before =
              TableFingerprint.ofBlocks(server, target, context.cancellation());
          AttachEvidence evidence =
              new AttachEvidence(
                  server, target, staging.table(), before, Stopwatch.createStarted());
          return new Commit.Attempt(attachTo(target), evidence::settle);
        });
  }

  @Override
  public void discard() {
    staging.discard();
  }
}
