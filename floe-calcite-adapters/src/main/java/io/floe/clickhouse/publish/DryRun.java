package io.floe.clickhouse.publish;

import io.floe.batch.Batch;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.error.TargetState;

/**
 * The publication of a dry run. It sends nothing, but still works out each batch's settings, so
 * that it fails where a real load would.
 */
final class DryRun implements Publication {
  private final BatchSettings settings;

  DryRun(WriteRequest request, Context context) {
    this.settings = new BatchSettings(request, context);
  }

  @Override
  public void send(Batch batch) {
    settings.next(batch);
  }

  @Override
  public void publish() {}

  @Override
  public TargetState state() {
    return TargetState.UNTOUCHED;
  }
}
