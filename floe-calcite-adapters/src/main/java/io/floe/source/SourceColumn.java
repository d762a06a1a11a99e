package io.floe.source;

import io.floe.batch.Column;
import java.time.ZoneId;

/**
 * A column, with the way to read it that loses nothing.
 *
 * @param selection the expression that stands for it in a SELECT list
 * @param comparable whether the database compares its values as standard SQL does
 */
public record SourceColumn(Column column, String selection, Wire wire, boolean comparable) {
  /** In a connection with that zone. */
  public SourceColumn in(ZoneId zone) {
    return column.instants()
        ? this
        : new SourceColumn(column.in(zone), selection, wire, comparable);
  }
}
