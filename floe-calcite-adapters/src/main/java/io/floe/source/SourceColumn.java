package io.floe.source;

import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.time.ZoneId;

/**
 * A source's column, with how to fetch it and how far SQL on it can be pushed down.
 *
 * @param collation the database's name for it, if two columns must agree on one to be compared
 */
public record SourceColumn(
    Column column,
    FetchSpec fetchSpec,
    PushdownSupport support,
    String collation,
    ColumnDeclaration declaration) {
  public SourceColumn(Column column, FetchSpec fetchSpec, PushdownSupport support) {
    this(column, fetchSpec, support, "", ColumnDeclaration.of(""));
  }

  /** A column of a catalog, before its type has been looked at. */
  public record Untyped(String name, boolean nullable) {
    public SourceColumn read(ColumnType type, FetchSpec fetchSpec, PushdownSupport support) {
      return new SourceColumn(new Column(name, type, nullable), fetchSpec, support);
    }
  }

  public SourceColumn ofInstants() {
    return as(column.ofInstants());
  }

  /** For values that are read and compared as this column's are. */
  public SourceColumn as(Column other) {
    return new SourceColumn(other, fetchSpec, support, collation, declaration);
  }

  public SourceColumn supporting(PushdownSupport level) {
    return new SourceColumn(column, fetchSpec, level, collation, declaration);
  }

  public SourceColumn fetched(FetchSpec other) {
    return new SourceColumn(column, other, support, collation, declaration);
  }

  public SourceColumn collated(String name) {
    return new SourceColumn(column, fetchSpec, support, name, declaration);
  }

  public SourceColumn declared(ColumnDeclaration other) {
    return new SourceColumn(column, fetchSpec, support, collation, other);
  }

  /** In a connection with that zone. */
  public SourceColumn in(ZoneId zone) {
    return column.instants() ? this : as(column.in(zone));
  }
}
