package io.floe.load;

import io.floe.clickhouse.publish.PublishStrategy;
import io.floe.config.WriteMode;
import io.floe.gate.rule.Contract;
import io.floe.ledger.file.SchemaMismatch;
import java.util.Optional;

/**
 * Where one load goes, and under which rules.
 *
 * @param rejectTable the way into a ClickHouse {@code sink.rejected}
 */
public record LoadPlan(
    LoadIdentity identity,
    Contract contract,
    PublishStrategy strategy,
    SchemaMismatch mismatch,
    Optional<LoadPlan> rejectTable,
    Optional<IncrementalStart> increment) {
  /** Under a user's token, a repeated load must send the same rows again. */
  boolean probesKeys() {
    return identity.mode() == WriteMode.APPEND
        && !contract.schema().keys().isEmpty()
        && !strategy.request().hasUserToken();
  }

  boolean takesTurns() {
    return identity.mode() != WriteMode.APPEND
        || probesKeys()
        || increment.isPresent()
        || identity.options().loadKey().isPresent();
  }
}
