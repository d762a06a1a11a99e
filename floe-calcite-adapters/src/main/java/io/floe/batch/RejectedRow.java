package io.floe.batch;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that the gate rejected, with its violations.
 *
 * @param index its place in the query's result, from 0
 * @param values the columns that the query supplies, by their target names, as the query gave them
 * @param key its primary key as it was cast, by column; null if it has none that is usable
 */
public record RejectedRow(
    long index,
    List<Violation> errors,
    Map<String, @Nullable String> values,
    @Nullable Map<String, String> key) {
  public RejectedRow(long index, List<Violation> errors, Map<String, @Nullable String> values) {
    this(index, errors, values, null);
  }
}
