package io.floe.ledger;

import io.floe.clickhouse.commit.Step;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A staged publication that has begun and is not settled, with all that another run needs to finish
 * it. It is stored, so a field may be added, but none is renamed or removed.
 *
 * @param table with url and databaseUuid, the {@link TargetId}
 * @param ofRejects whether it goes to the entity's table of rejects, and so says nothing of the
 *     run's target
 */
public record Intent(
    int formatVersion,
    String id,
    String runId,
    String entity,
    String table,
    String url,
    @Nullable String databaseUuid,
    boolean ofRejects,
    @Nullable String loadKey,
    List<Step> steps) {
  /** With no steps yet. */
  public static Intent of(RunRecord run, TargetId target, boolean ofRejects) {
    return new Intent(
        StoredJson.FORMAT_VERSION,
        UUID.randomUUID().toString(),
        run.runId(),
        run.entity(),
        target.table(),
        target.url(),
        target.databaseUuid().orElse(null),
        ofRejects,
        ofRejects ? null : run.loadKey(),
        List.of());
  }

  public TargetId target() {
    return new TargetId(table, url, Optional.ofNullable(databaseUuid));
  }

  public Intent with(List<Step> next) {
    return new Intent(
        formatVersion, id, runId, entity, table, url, databaseUuid, ofRejects, loadKey, next);
  }
}
