package io.floe.source.jdbc;

import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.error.Redactor;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.driver.DriverThread;
import io.floe.source.driver.FetchedStream;
import io.floe.source.driver.Product;
import io.floe.source.driver.QueryCanceller;
import io.floe.source.driver.VendorList;
import io.floe.source.driver.VendorSource;
import java.sql.Connection;
import java.util.Map;

/** A database behind a JDBC driver. */
public final class JdbcSource extends VendorSource<JdbcConnection, JdbcProfile> {
  private final ConnectionConfig.Jdbc config;
  private final JdbcErrors errors;
  private final VendorList vendors;

  public JdbcSource(ConnectionConfig.Jdbc config, Redactor redactor, VendorList vendors) {
    this.config = config;
    this.errors = new JdbcErrors(config, redactor, vendors);
    this.vendors = vendors;
  }

  @Override
  public String product(Execution execution) {
    return DriverThread.ask(execution, this::probe) + " through JDBC";
  }

  @Override
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return profile(execution).catalog(new JdbcMetadata(this, provider, execution));
  }

  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
    return DriverThread.read(execution, () -> execute(query, execution));
  }

  private BatchStream execute(SourceQuery query, Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      JdbcConnection connection = provider.lend(opening, query.preparation().isEmpty(), execution);
      query.preparation().ifPresent(connection::execute);
      JdbcFetcher fetcher = opening.own(profile().fetcher(connection, query, execution));
      QueryCanceller canceller =
          new QueryCanceller(execution.cancellation(), fetcher::cancel, connection::abort);
      return canceller.during(
          () -> {
            fetcher.start();
            return new FetchedStream(
                fetcher, query, config.options().fetchSize(), canceller, execution, opening);
          });
    }
  }

  @Override
  protected Identified<JdbcProfile> identify() {
    Product product = probe();
    JdbcVendor vendor = vendors.choose(JdbcVendor.class, product, config.options());
    return new Identified<>(vendor, vendor.dialect(product), vendor.jdbcProfile(product, config));
  }

  private Product probe() {
    try (JdbcConnection probe = open()) {
      return probe.call(JdbcMetadata::productOf);
    }
  }

  @Override
  public JdbcConnection open() {
    return new JdbcConnection(config, JdbcLogin.of(config, vendors), errors);
  }

  @Override
  public void initialize(JdbcConnection connection, Execution execution) {
    vendor().session(config.options().schema()).forEach(connection::execute);
    profile().initialize(connection);
    // Outside a transaction, some drivers hold a whole result in memory.
    connection.attempt(open -> open.setAutoCommit(false));
  }

  @Override
  public void begin(JdbcConnection connection) {
    profile().begin(connection);
  }

  @Override
  public boolean end(JdbcConnection connection) {
    connection.run(
        open -> {
          if (!open.getAutoCommit()) {
            open.rollback();
          }
        });
    return true;
  }

  /** Some drivers commit at a close, or refuse it inside a transaction. */
  @Override
  public void close(JdbcConnection connection) {
    connection.attempt(Connection::rollback);
    connection.close();
  }
}
