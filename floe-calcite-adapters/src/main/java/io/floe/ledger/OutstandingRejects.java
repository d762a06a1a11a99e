package io.floe.ledger;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rejects whose keys no later run has accepted or found gone. They outlast their runs. Whoever
 * changes an entity's has its table's turn.
 */
public interface OutstandingRejects {
  /**
   * What is left of one run's rejects for one entity. A key may stand in it twice, or in a later
   * part too; its last reject counts. It is stored, so no field is renamed or removed.
   *
   * @param target as SQL names it
   * @param table with url and databaseUuid, the {@link TargetId}
   */
  record Part(
      int formatVersion,
      String id,
      String runId,
      String entity,
      String target,
      String table,
      String url,
      @Nullable String databaseUuid,
      Instant addedAt) {
    public static Part of(RunRecord run, TargetId target) {
      return new Part(
          StoredJson.FORMAT_VERSION,
          UUID.randomUUID().toString(),
          run.runId(),
          run.entity(),
          run.target(),
          target.table(),
          target.url(),
          target.databaseUuid().orElse(null),
          RunRecord.now());
    }

    public TargetId targetId() {
      return new TargetId(table, url, Optional.ofNullable(databaseUuid));
    }
  }

  /** Those of each entity and table, oldest first. */
  List<List<Part>> all();

  /** Oldest first. */
  List<Part> partsOf(TargetId target, String entity);

  /**
   * Adds the rejects that the run has stored so far. It returns once they would survive a loss of
   * power.
   */
  Part add(RunRecord run, TargetId target);

  RejectReader read(Part part);

  /** Keeps those that pass the test, which sees each once and in order. */
  void retain(Part part, Predicate<StoredReject> stays);

  void remove(Part part);
}
