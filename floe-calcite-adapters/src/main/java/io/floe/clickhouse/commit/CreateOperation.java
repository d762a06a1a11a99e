package io.floe.clickhouse.commit;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Optional;

/**
 * Gives a filled table the name of a target that does not exist yet. ClickHouse refuses that if the
 * name is taken by then.
 */
record CreateOperation(ClickHouseServer server) implements Operation {
  @Override
  public Step prepare(Step step, Cancellation cancellation) {
    if (!server
        .query("SELECT 1 FROM system.tables WHERE " + step.table().filter(), cancellation)
        .isEmpty()) {
      throw new FloeException(
          ErrorCode.TARGET_CHANGED,
          "Another writer created " + step.table() + " during the load",
          "Run the statement again");
    }
    return step;
  }

  @Override
  public List<String> statements(Step step) {
    return List.of("RENAME TABLE " + step.source().name().sql() + " TO " + step.table().sql());
  }

  @Override
  public Optional<Step> settle(Step step) {
    return step.tableHas(step.source().uuid(), server)
        ? Optional.of(step.done())
        : step.source().find(server).map(found -> step.sentAs(null));
  }
}
