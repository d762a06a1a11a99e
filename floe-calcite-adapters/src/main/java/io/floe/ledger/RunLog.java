package io.floe.ledger;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.staging.StagingLog;
import io.floe.clickhouse.staging.StagingRecord;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/**
 * Writes one statement's changes into a {@link Ledger}, for as long as the statement counts as
 * living. Several threads may use it. One that opens no entity is no run.
 */
public interface RunLog extends StagingLog {
  /** What goes into each record, by which a reader tells whether this run still lives. */
  String lease();

  /** Throws if others may take the run for dead. */
  default void checkLives() {}

  /** Throws if another run has taken the id meanwhile. */
  EntityLog open(RunRecord record);

  /**
   * Stores this thread's writes in their order and with as few requests as it can, by the time that
   * it returns.
   */
  default void together(Runnable writes) {
    writes.run();
  }

  /** Waits until no other load has the table's turn, and holds it until the result is closed. */
  AutoCloseable awaitTurn(TargetId target, Cancellation cancellation);

  /**
   * Hands over the staging tables of each run that has died or has kept them. They are forgotten if
   * the sweeper returns true.
   *
   * @param thoroughly whether to look once more for those that a dead run may have made since they
   *     were swept
   */
  void sweep(boolean thoroughly, Predicate<List<StagingRecord>> sweeper);

  /** Those of running loads too. */
  List<Intent> intents();

  /** Returns once it would survive a loss of power. It replaces the one of the same id. */
  void storeIntent(Intent intent);

  void removeIntent(Intent intent);

  /**
   * Replaces the record of a load that has ended. This and the next three need the table's turn.
   */
  void settle(RunRecord record);

  void storeLoadKey(LoadKey key);

  void storeWatermark(TargetId target, String entity, WatermarkState state);

  /**
   * Comes before the run publishes from a snapshot of that time, which is by the ledger's clock.
   */
  default void storeSnapshot(RunRecord run, TargetId target, Instant takenAt) {
    storeWatermark(
        target,
        StoredWatermark.ofSnapshots(run.entity()),
        new WatermarkState(takenAt, new WatermarkState.Start(run.runId(), "", null)));
  }

  OutstandingLog outstanding();

  /** Takes the entities' last records. From then on, the run no longer counts as living. */
  void end(List<RunRecord> records);
}
