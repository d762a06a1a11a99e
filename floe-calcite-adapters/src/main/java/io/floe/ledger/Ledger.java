package io.floe.ledger;

import io.floe.batch.Cancellation;
import io.floe.config.FloeConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import java.nio.file.Path;
import java.sql.SQLWarning;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Where the state of runs is kept, as one statement reads it. It is changed through a {@link
 * RunLog}. Any number of processes may share one. Every implementation passes {@code LedgerSuite}.
 */
public interface Ledger {
  /** Throws unless a run could be recorded. It leaves nothing behind. */
  void checkWritable();

  /** Throws if the id is on record. */
  void checkUnused(String runId);

  /** Nothing is stored until it is used. */
  RunLog newRun(String id, FloeConfig.Header config);

  /** For a task of a load that another process runs. */
  default TaskLog taskLog(String place) {
    throw new IllegalStateException("only a ledger in ClickHouse takes the rejects of tasks");
  }

  List<String> runIds();

  /** Oldest first. A run whose process has died reads as failed. */
  List<RunRecord> records(Collection<String> runIds);

  /** Streams an entity's rejects, also while its run is still writing them. */
  RejectReader rejects(RunRecord record);

  OutstandingRejects outstanding();

  /** By the clock that all who share it go by. */
  Instant now();

  /** Removes the runs that finished before that moment and have no intent, and returns how many. */
  int purge(Instant before, Cancellation cancellation);

  /**
   * Copies all that a {@code report.path} holds and that was not copied before. Returns the runs
   * added.
   */
  int importFolder(Path folder, Consumer<SQLWarning> warnings);

  /**
   * Whether a run that counts as dead may only be frozen, and so still send a request that it had
   * recorded.
   */
  boolean deadRunsMayWake();

  /** The table has its database in front. */
  LoadKey loadKey(String table, String key);

  /** What a user deletes to free the key. */
  String locationOf(LoadKey key);

  /** What a user deletes to give an intent up. */
  String locationOf(Intent intent);

  WatermarkState watermark(TargetId target, String entity);

  /**
   * Whether a run may have published the entity from a snapshot that was taken after that moment. A
   * time in the future is a wrong clock's.
   */
  default boolean hasLaterSnapshot(TargetId target, String entity, Instant moment) {
    WatermarkState last = watermark(target, StoredWatermark.ofSnapshots(entity));
    return last.readAt() != null
        && last.readAt().isAfter(moment)
        && last.readAt().isBefore(now())
        && records(Stream.ofNullable(last.unsettled()).map(WatermarkState.Start::runId).toList())
            .stream()
            .noneMatch(
                record ->
                    record.entity().equals(entity)
                        && record.progress().targetState() == TargetState.UNTOUCHED);
  }

  static FloeException idTaken(String runId) {
    return new FloeException(
        ErrorCode.RUN_ID_TAKEN,
        "The run id " + runId + " is already on record",
        "Choose another, or leave floe.run_id out; floe.load_key is what makes a load happen once");
  }
}
