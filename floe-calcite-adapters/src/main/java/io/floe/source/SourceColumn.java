package io.floe.source;

import io.floe.batch.Column;
import java.time.ZoneId;

/**
 * A column, with the way to read it and what its database may do with it.
 *
 * @param collation the database's name for it, if two columns must agree on one to be compared
 */
public record SourceColumn(
    Column column, Reading reading, Support support, String collation, Declaration declaration) {
  public SourceColumn(Column column, Reading reading, Support support) {
    this(column, reading, support, "", Declaration.of(""));
  }

  /** For values that are read and compared as this column's are. */
  public SourceColumn as(Column other) {
    return new SourceColumn(other, reading, support, collation, declaration);
  }

  public SourceColumn collated(String name) {
    return new SourceColumn(column, reading, support, name, declaration);
  }

  public SourceColumn declared(Declaration other) {
    return new SourceColumn(column, reading, support, collation, other);
  }

  /** In a connection with that zone. */
  public SourceColumn in(ZoneId zone) {
    return column.instants() ? this : as(column.in(zone));
  }
}
