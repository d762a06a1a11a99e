package io.floe.clickhouse.commit;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import java.util.List;
import java.util.Optional;

/** What one {@link Step.Action} sends, and how its effect is told afterwards. */
interface Operation {
  /**
   * The step as it is to be sent now. It throws {@code TARGET_CHANGED} if another writer's change
   * would be lost.
   */
  Step prepare(Step step, Cancellation cancellation);

  /** In their order. None does anything unless the source has its name. */
  List<String> statements(Step step);

  /**
   * The step as far as it has taken effect, with no try open. Absent if that cannot be told. No
   * request of it is under way any more.
   */
  Optional<Step> settle(Step step);

  static Operation of(Step.Action action, ClickHouseServer server) {
    return switch (action) {
      case ATTACH -> new AttachOperation(server);
      case REPLACE -> new ReplaceOperation(server);
      case EXCHANGE -> new ExchangeOperation(server);
      case CREATE -> new CreateOperation(server);
    };
  }
}
