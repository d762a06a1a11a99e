package io.floe.source.odbc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.batch.Execution;
import io.floe.config.ConnectionString;
import io.floe.source.Dialect;
import io.floe.source.FetchFormat;
import io.floe.source.SourceCatalog;
import io.floe.source.driver.DriverMetadata;
import io.floe.source.driver.Fetcher;
import io.floe.source.vendor.sqlite.SqliteCatalog;
import io.floe.source.vendor.sqlite.SqliteDialect;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** SQLite through its ODBC driver. */
final class SqliteProfile implements OdbcProfile {
  private static final Dialect SQL = new SqliteDialect();

  private volatile Charset encoding = UTF_8;

  @Override
  public Dialect dialect() {
    return SQL;
  }

  @Override
  public SourceCatalog catalog(DriverMetadata metadata) {
    return new SqliteCatalog(metadata, () -> encoding);
  }

  /** Its wide calls mangle every literal that is not ASCII. */
  @Override
  public boolean isWide() {
    return false;
  }

  @Override
  public ConnectionString tune(ConnectionString string) {
    return string.with("StepAPI", "1").with("BigInt", "1").with("NoCreat", "1");
  }

  @Override
  public void initialize(OdbcConnection connection, Optional<String> schema, Execution execution) {
    encoding =
        Charset.forName(
            new String(connection.value("PRAGMA encoding", execution.allocator()), US_ASCII));
  }

  @Override
  public Fetcher fetcher(OdbcStatement statement, List<FetchFormat> formats, Execution execution) {
    return new RowFetcher(
        statement,
        Collections.nCopies(formats.size(), Odbc.C_BINARY),
        new SqliteValues(encoding),
        execution);
  }
}
