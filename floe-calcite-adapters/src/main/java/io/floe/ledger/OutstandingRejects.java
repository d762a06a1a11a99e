package io.floe.ledger;

import com.google.common.collect.Iterables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rejects whose keys no later run has accepted or found gone. They outlast their runs. */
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

  /** Parts of one entity and one table's name, by the server that the table is on. */
  static List<List<Part>> byServer(List<Part> parts) {
    List<List<Part>> groups = new ArrayList<>();
    List<Part> rest = new ArrayList<>(parts);
    while (!rest.isEmpty()) {
      TargetId target = rest.get(0).targetId();
      groups.add(rest.stream().filter(part -> part.targetId().isSameAs(target)).toList());
      rest.removeAll(Iterables.getLast(groups));
    }
    return groups;
  }

  /** Those of each entity and table, oldest first. */
  List<List<Part>> all();

  /** Oldest first. */
  List<Part> partsOf(TargetId target, String entity);

  RejectReader read(Part part);
}
