package io.floe.source.odbc;

import io.floe.batch.Execution;
import io.floe.config.ConnectionString;
import io.floe.source.Dialect;
import io.floe.source.FetchFormat;
import io.floe.source.SourceCatalog;
import io.floe.source.driver.DriverMetadata;
import io.floe.source.driver.Fetcher;
import io.floe.source.driver.Product;
import io.floe.source.vendor.generic.GenericCatalog;
import java.util.List;
import java.util.Optional;

/**
 * Any other database, by what ODBC promises and no more: rows one by one, and their columns in
 * order.
 */
record GenericProfile(Product product, Dialect dialect) implements OdbcProfile {
  @Override
  public SourceCatalog catalog(DriverMetadata metadata) {
    return new GenericCatalog(product, dialect, metadata);
  }

  @Override
  public ConnectionString tune(ConnectionString string) {
    return string;
  }

  @Override
  public void initialize(OdbcConnection connection, Optional<String> schema, Execution execution) {}

  /** No statement tests a connection on every database, so each query has a new one. */
  @Override
  public boolean end(OdbcConnection connection) {
    return false;
  }

  @Override
  public Fetcher fetcher(OdbcStatement statement, List<FetchFormat> formats, Execution execution) {
    return RowFetcher.of(statement, formats, execution);
  }
}
