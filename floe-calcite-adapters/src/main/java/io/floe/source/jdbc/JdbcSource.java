package io.floe.source.jdbc;

import static java.util.Objects.requireNonNull;

import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.error.Redactor;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.driver.ConnectionProvider;
import io.floe.source.driver.DriverThread;
import io.floe.source.driver.FetchedStream;
import io.floe.source.driver.Product;
import io.floe.source.driver.QueryCanceller;
import io.floe.source.driver.TimedLogin;
import io.floe.source.driver.VendorList;
import io.floe.source.driver.VendorSource;
import java.sql.Connection;
import java.sql.Driver;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A database behind a JDBC driver. */
public final class JdbcSource extends VendorSource<JdbcProfile>
    implements ConnectionProvider.Lifecycle<JdbcConnection> {
  private final ConnectionProvider<JdbcConnection> provider = new ConnectionProvider<>(this);
  private final ConnectionConfig.Jdbc config;
  private final JdbcErrors errors;
  private final VendorList vendors;
  private volatile @Nullable Chosen chosen;

  private record Chosen(JdbcVendor vendor, JdbcProfile profile) {}

  public JdbcSource(ConnectionConfig.Jdbc config, Redactor redactor, VendorList vendors) {
    super(config.name());
    this.config = config;
    this.errors = new JdbcErrors(config, redactor, vendors);
    this.vendors = vendors;
  }

  @Override
  public String product(Execution execution) {
    return identify(execution).product() + " through JDBC";
  }

  @Override
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return database(execution).profile().catalog(new JdbcMetadata(this, provider, execution));
  }

  @Override
  public void close() {
    provider.close();
  }

  @Override
  protected void closeIdle() {
    provider.closeIdle();
  }

  @Override
  protected BatchStream read(JdbcProfile profile, SourceQuery query, Execution execution) {
    return DriverThread.read(execution, () -> execute(profile, query, execution));
  }

  private BatchStream execute(JdbcProfile profile, SourceQuery query, Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      JdbcConnection connection = provider.lend(opening, query.preparation().isEmpty(), execution);
      query.preparation().ifPresent(connection::execute);
      JdbcFetcher fetcher = opening.own(profile.fetcher(connection, query, execution));
      QueryCanceller canceller =
          new QueryCanceller(execution.cancellation(), fetcher::cancel, connection::abort);
      return canceller.during(
          () -> {
            fetcher.start();
            return new FetchedStream(
                fetcher,
                query.formats(),
                query.fetchSize().orElse(config.options().fetchSize()),
                canceller,
                execution,
                opening);
          });
    }
  }

  @Override
  protected Identified<JdbcProfile> identify(Execution execution) {
    return DriverThread.ask(execution, () -> logIn(execution));
  }

  /** The connection serves the first query too, since each login may prompt its user. */
  private Identified<JdbcProfile> logIn(Execution execution) {
    try (Cleanup owner = new Cleanup()) {
      JdbcConnection first = owner.own(open());
      Product product = first.call(JdbcMetadata::productOf);
      JdbcVendor vendor = vendors.choose(JdbcVendor.class, product, config.options());
      JdbcProfile profile = vendor.jdbcProfile(product, config);
      chosen = new Chosen(vendor, profile);
      owner.handOver();
      provider.adopt(first, execution);
      return new Identified<>(product, vendor, profile);
    }
  }

  private Chosen chosen() {
    return requireNonNull(chosen);
  }

  @Override
  public JdbcConnection open() {
    JdbcLogin login = JdbcLogin.of(config, vendors);
    Driver driver = login.driver().orElseGet(() -> JdbcDrivers.find(config));
    return TimedLogin.open(
        config, () -> new JdbcConnection(driver, login, errors), JdbcConnection::close);
  }

  @Override
  public void initialize(JdbcConnection connection, Execution execution) {
    connection.attempt(open -> chosen().vendor.nameSession(open, config.url()));
    chosen().vendor.session(config.options().schema()).forEach(connection::execute);
    chosen().profile.initialize(connection);
    // Outside a transaction, some drivers hold a whole result in memory.
    connection.attempt(open -> open.setAutoCommit(false));
  }

  @Override
  public void begin(JdbcConnection connection) {
    chosen().profile.begin(connection);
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
