package io.floe.clickhouse.staging;

import io.floe.clickhouse.client.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one attempt at a task has staged in a table of its own.
 *
 * @param table null if it has none
 */
public record Branch(@Nullable TableName table, long rows, long batches) {
  public static final Branch EMPTY = new Branch(null, 0, 0);
}
