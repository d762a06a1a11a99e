package io.floe.sql.pushdown;

import io.floe.batch.Execution;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.Map;
import java.util.Optional;

/**
 * A table that the file gives no partitions, and that a load may therefore split by itself.
 *
 * @param whole all its rows and columns
 */
record BaseTable(String schema, String name, SourceSelect whole) {
  /** About 100,000 narrow rows. Below it, the further logins cost more than they save. */
  private static final long LARGE_BYTES = 8 << 20;

  /** Absent unless it is large, and has a key to split by. */
  Optional<RangeSplit> split(int count, SourceReader reader, Execution execution) {
    try {
      return reader
          .source()
          .catalog(Map.of(), execution)
          .keyOfLargeTable(schema, name, LARGE_BYTES)
          .flatMap(
              key ->
                  whole.terms().stream()
                      .filter(term -> term.column().name().equals(key))
                      .findFirst())
          .map(
              term ->
                  new RangeSplit(
                      new RangePredicate(whole.dialect(), term), count, Optional.of(whole)));
    } catch (FloeException e) {
      // The table is locked, or the database only resembles one whose catalog the driver knows.
      if (e.code() != ErrorCode.SOURCE_FAILED) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
