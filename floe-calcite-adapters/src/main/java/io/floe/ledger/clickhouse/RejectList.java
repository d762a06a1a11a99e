package io.floe.ledger.clickhouse;

import io.floe.clickhouse.client.ServerAddress;
import io.floe.clickhouse.client.Sql;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Names some rows of the table of rejects. It is stored, so no field is renamed or removed.
 *
 * @param runId of the run that wrote them, with which they are purged unless they are outstanding
 * @param server the only one that has them; null if any has
 */
record RejectList(String runId, String id, @Nullable ServerAddress server) {
  /** An empty one in the same place. */
  RejectList sibling() {
    return new RejectList(runId, UUID.randomUUID().toString(), server);
  }

  String filter() {
    return "run_id = %s AND list_id = %s".formatted(Sql.text(runId), Sql.text(id));
  }
}
