package io.floe.clickhouse.publish;

import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.clickhouse.commit.Journal;
import io.floe.clickhouse.staging.StagingLog;
import io.floe.error.TargetState;
import java.sql.SQLWarning;
import java.util.Map;
import java.util.Set;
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

  /**
   * Takes primary keys that are not missing from the source, whether or not a batch has their rows.
   * It may be called while {@link #send} is.
   */
  default void keep(Batch keys) {
    throw new IllegalStateException("only a staged load deletes");
  }

  /** The ids of the partitions that the batches have rows for, once all are sent. */
  default Set<String> partitions() {
    throw new IllegalStateException("only a staged load replaces partitions");
  }

  /** Does all that can be done before the target changes. */
  default void prepare() {}

  void publish(Journal journal);

  /** What is known of the target, above all after a failure. */
  TargetState state();

  /** Whether it stopped half way, and a later run is to finish it from its journal. */
  default boolean isOpen() {
    return false;
  }

  /** Has it count as open, since its journal could not be closed. */
  default void leaveOpen() {}

  /** What a merge did, by the names of Floe's report. */
  default Map<String, Long> mergeCounts() {
    return Map.of();
  }

  /**
   * Removes what is temporary, unless it is open, also after a failure or a cancel. If it throws,
   * the {@link StagingLog} must be kept.
   */
  default void discard() {}
}
