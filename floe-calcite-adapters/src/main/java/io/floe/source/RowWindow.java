package io.floe.source;

import io.floe.type.Cell;
import java.util.List;
import java.util.Optional;

/**
 * The rows that a load wants of its query: those from a start on, and those with certain keys. A
 * source may give more.
 *
 * @param since where a column is NULL or, once the gate has cast it, not below the start
 */
public record RowWindow(Optional<Since> since, Optional<Among> among) {
  /** The column is a position in the query. */
  public record Since(int column, Cell start) {}

  /** The values are numbers, dates or texts, of the column's own kind. */
  public record Among(int column, List<Object> values) {}
}
