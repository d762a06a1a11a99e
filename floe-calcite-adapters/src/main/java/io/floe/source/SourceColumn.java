package io.floe.source;

import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * A column, with the way to read it that loses nothing.
 *
 * @param selection the expression that stands for it in a SELECT list
 * @param comparable whether the database compares its values as standard SQL does
 */
public record SourceColumn(Column column, String selection, Wire wire, boolean comparable) {
  /** In a connection with that zone. The database would compare a timestamp's wall clock. */
  public SourceColumn in(ZoneId zone) {
    return new SourceColumn(
        column.in(zone),
        selection,
        wire,
        comparable
            && (zone.equals(ZoneOffset.UTC) || column.type().kind() != ColumnType.Kind.TIMESTAMP));
  }
}
