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
import io.floe.source.driver.ConnectionProvider;
import io.floe.source.driver.FetchedStream;
import io.floe.source.driver.Product;
import io.floe.source.driver.QueryCanceller;
import java.sql.Connection;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** A database behind a JDBC driver. */
public final class JdbcSource implements Source {
  private final ConnectionConfig.Jdbc config;
  private final JdbcErrors errors;
  private final Function<Product, Dialect> otherDialects;
  private final Connections connections = new Connections();
  private final ConnectionProvider<JdbcConnection> provider = new ConnectionProvider<>(connections);
  private volatile Supplier<JdbcProfile> profile = Suppliers.memoize(this::identify);

  /** The last argument is for a database that has no profile of its own. */
  public JdbcSource(
      ConnectionConfig.Jdbc config, Redactor redactor, Function<Product, Dialect> otherDialects) {
    this.config = config;
    this.errors = new JdbcErrors(config, redactor);
    this.otherDialects = otherDialects;
  }

  @Override
  public Dialect dialect() {
    return profile.get().dialect();
  }

  @Override
  public String product(Execution execution) {
    return probe() + " through JDBC";
  }

  @Override
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return profile.get().catalog().apply(new JdbcMetadata(this, provider, execution));
  }

  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      JdbcConnection connection = provider.lend(opening, query.preparation().isEmpty(), execution);
      query.preparation().ifPresent(connection::execute);
      JdbcFetcher fetcher = opening.own(profile.get().fetcher(connection, query, execution));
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
    profile = Suppliers.memoize(this::identify);
    provider.closeIdle();
  }

  @Override
  public void close() {
    provider.close();
  }

  private JdbcProfile identify() {
    return JdbcProfile.of(probe(), config, otherDialects);
  }

  private Product probe() {
    try (JdbcConnection probe = connections.open()) {
      return probe.call(JdbcMetadata::productOf);
    }
  }

  private final class Connections implements ConnectionProvider.Lifecycle<JdbcConnection> {
    @Override
    public JdbcConnection open() {
      return new JdbcConnection(config, errors);
    }

    @Override
    public void initialize(JdbcConnection connection, Execution execution) {
      profile.get().initialize(connection);
    }

    @Override
    public void begin(JdbcConnection connection) {
      profile.get().begin(connection);
    }

    @Override
    public boolean end(JdbcConnection connection) {
      profile.get().end(connection);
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
