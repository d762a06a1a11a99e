package io.floe.ledger;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.config.FloeConfig;
import io.floe.error.TargetState;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Where the state of runs is kept. Any number of processes may share one. Every implementation
 * passes {@code LedgerSuite}.
 */
public interface Ledger {
  /** Throws unless a run could be recorded. It leaves nothing behind. */
  void checkWritable();

  /** Throws if the id is on record. Nothing is stored until the run's first entity starts. */
  RunLog newRun(String id, FloeConfig.Header config);

  List<String> runIds();

  /** Oldest first. A run whose process has died reads as failed. */
  List<RunRecord> records(Collection<String> runIds);

  /** Streams an entity's rejects, also while its run is still writing them. */
  RejectReader rejects(RunRecord record);

  OutstandingRejects outstanding();

  /** Removes the runs that finished before that moment and have no intent, and returns how many. */
  int purge(Instant before, Cancellation cancellation);

  /** Waits until no other load has the table's turn, and holds it until the result is closed. */
  AutoCloseable awaitTurn(TargetId target, Cancellation cancellation);

  /**
   * Hands over the staging tables of each run that has died or has kept them. They are forgotten if
   * the sweeper returns true.
   */
  void sweep(Predicate<List<StagingRecord>> sweeper);

  /** Returns once it would survive a loss of power. It replaces the one of the same id. */
  void storeIntent(Intent intent);

  /** Those of running loads too. */
  List<Intent> intents();

  void removeIntent(Intent intent);

  /** What a user deletes to give an intent up. */
  String locationOf(Intent intent);

  /** Replaces the record of a load that has ended. The caller has the table's turn. */
  void settle(RunRecord record);

  /** Absent if the key is free on that target. */
  Optional<LoadKeyUse> loadKey(TargetId target, String key);

  /** An untouched target frees the key. The caller has the table's turn. */
  void storeLoadKey(TargetId target, String key, String runId, TargetState state);

  WatermarkState watermark(TargetId target, String entity);

  /** The caller has the table's turn. */
  void storeWatermark(TargetId target, String entity, WatermarkState state);
}
