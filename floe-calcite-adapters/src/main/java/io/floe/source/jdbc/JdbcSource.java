package io.floe.source.jdbc;

import com.google.common.base.Suppliers;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.error.Redactor;
import io.floe.source.Dialect;
import io.floe.source.Source;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.TypeHint;
import io.floe.source.driver.ConnectionProvider;
import io.floe.source.driver.FetchedStream;
import io.floe.source.driver.Product;
import io.floe.source.driver.QueryCanceller;
import io.floe.source.driver.Vendor;
import io.floe.source.driver.VendorList;
import io.floe.type.Column;
import java.sql.Connection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A database behind a JDBC driver. */
public final class JdbcSource implements Source {
  private final ConnectionConfig.Jdbc config;
  private final JdbcErrors errors;
  private final VendorList vendors;
  private final Connections connections = new Connections();
  private final ConnectionProvider<JdbcConnection> provider = new ConnectionProvider<>(connections);
  private volatile Supplier<Identified> database = Suppliers.memoize(this::identify);

  private record Identified(Vendor vendor, Dialect dialect, JdbcProfile profile) {}

  public JdbcSource(ConnectionConfig.Jdbc config, Redactor redactor, VendorList vendors) {
    this.config = config;
    this.errors = new JdbcErrors(config, redactor, vendors);
    this.vendors = vendors;
  }

  @Override
  public Dialect dialect() {
    return database.get().dialect;
  }

  @Override
  public Optional<TypeHint> hint(Column column, String declared) {
    return database.get().vendor.hint(column, declared.toLowerCase(Locale.ROOT));
  }

  @Override
  public String product(Execution execution) {
    return probe() + " through JDBC";
  }

  @Override
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return profile().catalog(new JdbcMetadata(this, provider, execution));
  }

  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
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
  public void refresh() {
    database = Suppliers.memoize(this::identify);
    provider.closeIdle();
  }

  @Override
  public void close() {
    provider.close();
  }

  private JdbcProfile profile() {
    return database.get().profile;
  }

  private Identified identify() {
    Product product = probe();
    JdbcVendor vendor = vendors.choose(JdbcVendor.class, product, config.options());
    return new Identified(vendor, vendor.dialect(product), vendor.jdbcProfile(product, config));
  }

  private Product probe() {
    try (JdbcConnection probe = connections.open()) {
      return probe.call(JdbcMetadata::productOf);
    }
  }

  private final class Connections implements ConnectionProvider.Lifecycle<JdbcConnection> {
    @Override
    public JdbcConnection open() {
      return new JdbcConnection(config, JdbcLogin.of(config, vendors), errors);
    }

    @Override
    public void initialize(JdbcConnection connection, Execution execution) {
      database.get().vendor.session(config.options().schema()).forEach(connection::execute);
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
}
