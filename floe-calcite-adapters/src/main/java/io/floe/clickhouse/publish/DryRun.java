package io.floe.clickhouse.publish;

import io.floe.batch.Batch;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.error.TargetState;

/** Sends nothing, and still finds the settings that a real load could not resolve. */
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
