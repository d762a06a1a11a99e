package io.floe.load;

import io.floe.clickhouse.Route;
import io.floe.config.WriteMode;
import io.floe.gate.Contract;
import io.floe.run.Mismatch;
import java.util.Optional;

/**
 * Where one load goes, and under which rules.
 *
 * @param rejectTable the way into a ClickHouse {@code sink.rejected}
 */
public record LoadPlan(
    Subject subject,
    Contract contract,
    Route route,
    Mismatch mismatch,
    Optional<LoadPlan> rejectTable,
    Optional<Increment> increment) {
  /** Under a user's token, a repeated load must send the same rows again. */
  boolean probesKeys() {
    return subject.mode() == WriteMode.APPEND
        && !contract.rules().schema().keys().isEmpty()
        && !route.delivery().hasUserToken();
  }

  boolean takesTurns() {
    return subject.mode() != WriteMode.APPEND
        || probesKeys()
        || increment.isPresent()
        || subject.options().loadKey().isPresent();
  }
}
