package io.floe.clickhouse.publish;

import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.error.TargetState;
import java.sql.SQLWarning;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Gets one load's batches into its target. The methods are called in this order, and only {@link
 * #publish} changes the target.
 */
public interface Publication {

  /** What a publication runs in. */
  record Context(
      String runId,
      boolean dryRun,
      Execution execution,
      StagingLog stagingLog,
      UsedTokens tokens,
      Consumer<SQLWarning> warnings) {
    Cancellation cancellation() {
      return execution.cancellation();
    }
  }

  /** Before the source is read. */
  default void begin() {}

  /** The batch has rows, and stays the caller's to close. */
  void send(Batch batch);

  /** Does all that can be done before the target changes. */
  default void prepare() {}

  void publish();

  /** What is known of the target, above all after a failure. */
  TargetState state();

  /** What a merge did, by the names of Floe's report. */
  default Map<String, Long> mergeCounts() {
    return Map.of();
  }

  /**
   * Removes what is temporary, also after a failure or a cancel. If it throws, the {@link
   * StagingLog} must be kept.
   */
  default void discard() {}
}
