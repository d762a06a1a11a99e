package io.floe.source.odbc;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.config.ConnectionString;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.source.CatalogRows;
import io.floe.source.Described;
import io.floe.source.Dialect;
import io.floe.source.DriverCalls;
import io.floe.source.FetchedStream;
import io.floe.source.Fetcher;
import io.floe.source.Interrupter;
import io.floe.source.Lender;
import io.floe.source.Source;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.vendor.Product;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A database behind an ODBC driver. */
public final class OdbcSource implements Source {
  private static final Logger LOG = LoggerFactory.getLogger(OdbcSource.class);

  private final ConnectionConfig.Odbc config;
  private final OdbcErrors errors;
  private final Function<Product, Dialect> otherDialects;
  private final Connections connections = new Connections();
  private final Lender<OdbcConnection> lender = new Lender<>(connections);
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
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return profile.get().catalog(new Calls(execution));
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
    lender.closeIdle();
  }

  @Override
  public void close() {
    lender.close();
  }

  private BatchStream start(SourceQuery query, Consumer<OdbcStatement> call, Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      OdbcConnection connection = lender.lend(opening, query.preparation().isEmpty(), execution);
      query.preparation().ifPresent(connection::execute);
      // The statement is freed before the buffers that are bound to it.
      Cleanup buffers = opening.own(new Cleanup());
      OdbcStatement statement = opening.own(connection.newStatement());
      String cursor = "floe" + UUID.randomUUID().toString().replace("-", "").substring(0, 24);
      Optional<String> interruption = profile.get().interruption(cursor);
      if (interruption.isPresent()) {
        statement.nameCursor(cursor);
      }
      Interrupter interrupter =
          new Interrupter(
              execution.cancellation(),
              statement::cancel,
              () -> interruption.ifPresent(this::interrupt));
      Fetcher fetcher =
          interrupter.during(
              () -> {
                call.accept(statement);
                return buffers.own(profile.get().fetcher(statement, query.wires(), execution));
              });
      return new FetchedStream(
          fetcher, query, config.options().fetchSize(), interrupter, execution, opening);
    }
  }

  private OdbcProfile identify() {
    // These must hold before it is known which driver answers, and the others ignore them.
    ConnectionString string = config.connectionString().with("NoCreat", "1").with("CommLog", "0");
    try (OdbcConnection probe = new OdbcConnection(string, false, errors)) {
      DriverInfo driver = DriverInfo.of(probe);
      return switch (config.options().generic() ? "" : driver.product().name()) {
        case "PostgreSQL" -> new PostgresProfile();
        case "MariaDB" -> new MariaDbProfile(driver.version());
        case "SQLite" -> new SqliteProfile();
        default -> new GenericProfile(driver.product(), otherDialects.apply(driver.product()));
      };
    }
  }

  private void interrupt(String sql) {
    try (OdbcConnection other = connections.open()) {
      other.execute(sql);
    } catch (FloeException e) {
      LOG.debug("Could not interrupt a query; this is tried again: {}", e.getMessage());
    }
  }

  private final class Connections implements Lender.Lifecycle<OdbcConnection> {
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

  private final class Calls implements DriverCalls {
    private final Execution execution;

    Calls(Execution execution) {
      this.execution = execution;
    }

    @Override
    public List<List<String>> of(SourceQuery query) {
      return CatalogRows.drain(read(query, Map.of(), execution));
    }

    @Override
    public List<String> catalogs() {
      return Lists.transform(
          list(statement -> statement.tables("%", "", ""), 1), row -> row.get(0));
    }

    @Override
    public List<String> schemas() {
      return Lists.transform(
          list(statement -> statement.tables("", "%", ""), 2), row -> row.get(1));
    }

    @Override
    public List<List<String>> tables(@Nullable String catalog, @Nullable String schema) {
      return list(statement -> statement.tables(catalog, schema, "%"), 5);
    }

    @Override
    public List<List<String>> primaryKeys(
        @Nullable String catalog, @Nullable String schema, String table) {
      return list(statement -> statement.primaryKeys(catalog, schema, table), 5);
    }

    @Override
    public List<Described> describe(String query) {
      try (Cleanup owner = new Cleanup();
          OdbcStatement statement = lender.lend(owner, true, execution).newStatement()) {
        return new Interrupter(execution.cancellation(), statement::cancel, () -> {})
            .during(() -> ResultColumns.of(statement, query));
      }
    }

    /** The first columns of the result of one of ODBC's catalog functions. */
    private List<List<String>> list(Consumer<OdbcStatement> function, int columns) {
      return CatalogRows.drain(start(SourceQuery.ofText("", columns), function, execution));
    }
  }
}
