package io.floe.source.odbc;

import com.google.common.base.Joiner;
import com.google.common.base.Suppliers;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.config.ConnectionString;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.source.Dialect;
import io.floe.source.Source;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.driver.ConnectionProvider;
import io.floe.source.driver.FetchedStream;
import io.floe.source.driver.Fetcher;
import io.floe.source.driver.Product;
import io.floe.source.driver.QueryCanceller;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A database behind an ODBC driver. */
public final class OdbcSource implements Source {
  private static final Logger LOG = LoggerFactory.getLogger(OdbcSource.class);

  private final ConnectionConfig.Odbc config;
  private final OdbcErrors errors;
  private final Function<Product, Dialect> otherDialects;
  private final Connections connections = new Connections();
  private final ConnectionProvider<OdbcConnection> provider = new ConnectionProvider<>(connections);
  private volatile Supplier<OdbcProfile> profile = Suppliers.memoize(this::identify);

  /** The last argument is for a database that has no profile of its own. */
  public OdbcSource(
      ConnectionConfig.Odbc config, Redactor redactor, Function<Product, Dialect> otherDialects) {
    this.config = config;
    this.errors = new OdbcErrors(config, redactor);
    this.otherDialects = otherDialects;
  }

  @Override
  public Dialect dialect() {
    return profile.get().dialect();
  }

  @Override
  public String product(Execution execution) {
    DriverInfo driver = probe();
    return "%s through ODBC driver %s%s"
        .formatted(
            driver.product(),
            Joiner.on('.').join(driver.version()),
            profile.get() instanceof GenericProfile ? " and the generic profile" : "");
  }

  @Override
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return profile.get().catalog(new OdbcMetadata(this, provider, execution));
  }

  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
    return profile
        .get()
        .read(
            query,
            sent -> start(sent, statement -> statement.execute(sent.sql()), execution),
            execution);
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

  /** The call executes the statement, or a catalog function. */
  BatchStream start(SourceQuery query, Consumer<OdbcStatement> call, Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      OdbcConnection connection = provider.lend(opening, query.preparation().isEmpty(), execution);
      query.preparation().ifPresent(connection::execute);
      // The statement is freed before the buffers that are bound to it.
      Cleanup buffers = opening.own(new Cleanup());
      OdbcStatement statement = opening.own(connection.newStatement());
      String cursor = "floe" + UUID.randomUUID().toString().replace("-", "").substring(0, 24);
      Optional<String> interruption = profile.get().interruption(cursor);
      if (interruption.isPresent()) {
        statement.nameCursor(cursor);
      }
      QueryCanceller canceller =
          new QueryCanceller(
              execution.cancellation(),
              statement::cancel,
              () -> interruption.ifPresent(this::interrupt));
      Fetcher fetcher =
          canceller.during(
              () -> {
                call.accept(statement);
                return buffers.own(profile.get().fetcher(statement, query.formats(), execution));
              });
      return new FetchedStream(
          fetcher, query, config.options().fetchSize(), canceller, execution, opening);
    }
  }

  private OdbcProfile identify() {
    DriverInfo driver = probe();
    return switch (config.options().generic() ? "" : driver.product().name()) {
      case "PostgreSQL" -> new PostgresProfile();
      case "MariaDB" -> new MariaDbProfile(driver.version());
      case "SQLite" -> new SqliteProfile();
      default -> new GenericProfile(driver.product(), otherDialects.apply(driver.product()));
    };
  }

  private DriverInfo probe() {
    // These must hold before it is known which driver answers, and the others ignore them.
    ConnectionString string = config.connectionString().with("NoCreat", "1").with("CommLog", "0");
    try (OdbcConnection probe = new OdbcConnection(string, false, errors)) {
      return DriverInfo.of(probe);
    }
  }

  private void interrupt(String sql) {
    try (OdbcConnection other = connections.open()) {
      other.execute(sql);
    } catch (FloeException e) {
      LOG.debug("Could not interrupt a query; this is tried again: {}", e.getMessage());
    }
  }

  private final class Connections implements ConnectionProvider.Lifecycle<OdbcConnection> {
    @Override
    public OdbcConnection open() {
      return new OdbcConnection(
          profile.get().tune(config.connectionString()), profile.get().isWide(), errors);
    }

    @Override
    public void initialize(OdbcConnection connection, Execution execution) {
      profile.get().initialize(connection, config.options().schema(), execution);
    }

    @Override
    public void begin(OdbcConnection connection) {
      profile.get().begin(connection);
    }

    @Override
    public boolean end(OdbcConnection connection) {
      return profile.get().end(connection);
    }

    @Override
    public void close(OdbcConnection connection) {
      connection.close();
    }
  }
}
