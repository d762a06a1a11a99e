package io.floe.jdbc;

import java.sql.ResultSet;
import org.apache.calcite.avatica.AvaticaDatabaseMetaData;

/** Corrects what Avatica says of any database. Schemas and tables come from {@link FloeMeta}. */
final class FloeMetaData extends AvaticaDatabaseMetaData {
  FloeMetaData(FloeConnection connection) {
    super(connection);
  }

  @Override
  public boolean nullsAreSortedAtEnd() {
    return true;
  }

  @Override
  public boolean nullsAreSortedHigh() {
    return false;
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public boolean supportsBatchUpdates() {
    return true;
  }

  @Override
  public boolean supportsResultSetType(int type) {
    return type == ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public boolean supportsCatalogsInDataManipulation() {
    return false;
  }
}
