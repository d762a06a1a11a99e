package io.floe.source.odbc;

import com.google.common.base.Suppliers;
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
import io.floe.source.Source;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.Spare;
import java.util.List;
import java.util.Map;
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
  private final Spare<OdbcConnection> spare = new Spare<>(OdbcConnection::close);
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
    return profile
        .get()
        .catalog(
            new OdbcCalls() {
              @Override
              public List<List<String>> of(SourceQuery query) {
                return CatalogRows.drain(read(query, Map.of(), execution));
              }

              @Override
              public List<List<String>> list(Consumer<OdbcStatement> function, int columns) {
                return CatalogRows.drain(
                    start(SourceQuery.ofText("", columns), function, execution));
              }

              @Override
              public List<Described> describe(String query) {
                try (Cleanup owner = new Cleanup();
                    OdbcStatement statement = borrow(owner, true, execution).newStatement()) {
                  return new Interrupter(statement, execution.cancellation(), () -> {})
                      .during(() -> ResultColumns.of(statement, query));
                }
              }
            });
  }

  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
    return start(query, statement -> statement.execute(query.sql()), execution);
  }

  @Override
  public void refresh() {
    profile = Suppliers.memoize(this::identify);
    spare.take().ifPresent(OdbcConnection::close);
  }

  @Override
  public void close() {
    spare.close();
  }

  private BatchStream start(SourceQuery query, Consumer<OdbcStatement> call, Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      OdbcConnection connection = borrow(opening, query.preparation().isEmpty(), execution);
      query.preparation().ifPresent(connection::execute);
      int batchRows = Math.min(query.fetchSize().orElse(config.fetchSize()), execution.batchRows());
      return new OdbcStream(
          connection,
          profile.get(),
          call,
          query.wires(),
          batchRows,
          execution,
          opening,
          this::interrupt);
    }
  }

  /** A connection that is ready for one query. It goes back when its owner closes. */
  private OdbcConnection borrow(Cleanup owner, boolean reusable, Execution execution) {
    OdbcConnection connection =
        spare.take().filter(this::beginsOrCloses).orElseGet(() -> connect(execution));
    // A cancel that is still on its way would hit the connection's next query.
    owner.own(
        () ->
            spare.give(
                connection,
                reusable && !execution.cancellation().isCancelled() && ends(connection)));
    return connection;
  }

  private OdbcProfile identify() {
    // These must hold before it is known which driver answers, and the others ignore them.
    ConnectionString string = config.connectionString().with("NoCreat", "1").with("CommLog", "0");
    try (OdbcConnection probe = new OdbcConnection(string, false, errors)) {
      Product product = Product.of(probe);
      return switch (config.generic() ? "" : product.name()) {
        case "PostgreSQL" -> new PostgresProfile();
        case "MariaDB" -> new MariaDbProfile(product);
        case "SQLite" -> new SqliteProfile();
        default -> new GenericProfile(product, otherDialects.apply(product));
      };
    }
  }

  private OdbcConnection connect(Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      OdbcConnection connection = opening.own(open());
      profile.get().initialize(connection, config.schema(), execution);
      profile.get().begin(connection);
      opening.handOver();
      return connection;
    }
  }

  private OdbcConnection open() {
    return new OdbcConnection(
        profile.get().tune(config.connectionString()), profile.get().isWide(), errors);
  }

  /** The server may have ended an idle connection. */
  private boolean beginsOrCloses(OdbcConnection connection) {
    try {
      profile.get().begin(connection);
      return true;
    } catch (FloeException e) {
      connection.close();
      return false;
    }
  }

  private boolean ends(OdbcConnection connection) {
    try {
      return profile.get().end(connection);
    } catch (FloeException lost) {
      return false;
    }
  }

  private void interrupt(String sql) {
    try (OdbcConnection other = open()) {
      other.execute(sql);
    } catch (FloeException e) {
      LOG.debug("Could not interrupt a query; this is tried again: {}", e.getMessage());
    }
  }
}
