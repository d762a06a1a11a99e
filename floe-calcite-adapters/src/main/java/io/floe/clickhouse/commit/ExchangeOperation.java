package io.floe.clickhouse.commit;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.table.TableFingerprint;
import java.util.List;
import java.util.Optional;

/**
 * Swaps a table for the next one. The UUIDs move with the tables, and so tell whether that
 * happened.
 */
record ExchangeOperation(ClickHouseServer server) implements Operation {
  @Override
  public Step prepare(Step step, Cancellation cancellation) {
    if (TableFingerprint.of(server, step.table(), cancellation)
        .differsFrom(requireNonNull(step.before()))) {
      throw TableFingerprint.changed(step.table());
    }
    return step;
  }

  @Override
  public List<String> statements(Step step) {
    return List.of("EXCHANGE TABLES " + step.source().name().sql() + " AND " + step.table().sql());
  }

  @Override
  public Optional<Step> settle(Step step) {
    if (step.tableHas(step.source().uuid(), server)) {
      return Optional.of(step.done());
    }
    return step.tableHas(requireNonNull(step.before()).uuid(), server)
        ? Optional.of(step.sentAs(null))
        : Optional.empty();
  }
}
