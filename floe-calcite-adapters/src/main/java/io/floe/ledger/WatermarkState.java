package io.floe.ledger;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an incremental entity's run leaves for the next, apart from the target's own rows. It is
 * stored, so a field may be added, but none is renamed or removed.
 *
 * @param readAt when the last published run began to read
 * @param unsettled the last run, if it left the target partial or unknown, or was a replay
 */
public record WatermarkState(@Nullable Instant readAt, @Nullable Start unsettled) {
  public static final WatermarkState NONE = new WatermarkState(null, null);

  /**
   * Where a run started.
   *
   * @param from null if it read everything
   */
  public record Start(String runId, String column, @Nullable String from) {}
}
