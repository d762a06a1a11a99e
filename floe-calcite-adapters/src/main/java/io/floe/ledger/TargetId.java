package io.floe.ledger;

import io.floe.clickhouse.table.WriteRequest;
import java.util.Optional;

/**
 * A target table, as the ledger knows it.
 *
 * @param table with its database in front
 * @param databaseUuid tells that two URLs lead to the same database
 */
public record TargetId(String table, String url, Optional<String> databaseUuid) {
  /** Whether both are known to name one table. */
  public boolean isSameAs(TargetId other) {
    return table.equals(other.table)
        && (url.equals(other.url)
            || (databaseUuid.isPresent() && databaseUuid.equals(other.databaseUuid)));
  }

  public static TargetId of(WriteRequest request) {
    return new TargetId(
        request.target().name().toString(),
        request.server().config().url().toString(),
        request.target().databaseUuid());
  }
}
