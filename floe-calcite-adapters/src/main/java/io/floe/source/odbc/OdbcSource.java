package io.floe.source.odbc;

import com.google.common.base.Suppliers;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.config.ConnectionString;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.source.Dialect;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.Spare;
import io.floe.source.SqlSource;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A database behind an ODBC driver. */
public final class OdbcSource extends SqlSource {
  private static final Logger LOG = LoggerFactory.getLogger(OdbcSource.class);

  private final ConnectionConfig.Odbc config;
  private final ConnectionString connectionString;
  private final OdbcErrors errors;
  private final Supplier<OdbcProfile> profile = Suppliers.memoize(this::identify);
  private final Spare<OdbcConnection> spare = new Spare<>(OdbcConnection::close);

  public OdbcSource(ConnectionConfig.Odbc config, Redactor redactor) {
    super(config.schema());
    this.config = config;
    this.errors = new OdbcErrors(config, redactor);
    // These must hold before it is known which driver answers, and the others ignore them. SQLite
    // would create a mistyped file, and Debian has psqlODBC log every query to /tmp.
    this.connectionString = config.connectionString().with("NoCreat", "1").with("CommLog", "0");
  }

  @Override
  public Dialect dialect() {
    return profile.get();
  }

  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      OdbcConnection connection =
          spare.take().filter(OdbcSource::answersOrCloses).orElseGet(() -> connect(execution));
      // A cancel that is still on its way would hit the connection's next query.
      opening.own(
          () ->
              spare.give(
                  connection,
                  !execution.cancellation().isCancelled() && query.preparation().isEmpty()));
      query.preparation().ifPresent(connection::execute);
      int batchRows = Math.min(query.fetchSize().orElse(config.fetchSize()), execution.batchRows());
      return new OdbcStream(
          connection, profile.get(), query, batchRows, execution, opening, this::interrupt);
    }
  }

  @Override
  public void close() {
    spare.close();
  }

  @Override
  protected SourceCatalog catalog() {
    return profile.get();
  }

  private OdbcProfile identify() {
    try (OdbcConnection probe = new OdbcConnection(connectionString, false, errors)) {
      String product = probe.databaseProduct();
      return switch (product) {
        case "PostgreSQL" -> new PostgresProfile();
        case "SQLite" -> new SqliteProfile();
        default ->
            throw FloeException.unsupported(
                "The connection " + config.name() + " leads to " + product + ", which",
                "Use PostgreSQL or SQLite as the source");
      };
    }
  }

  private OdbcConnection connect(Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      OdbcConnection connection = opening.own(open());
      profile.get().initialize(connection, config.schema(), execution);
      opening.handOver();
      return connection;
    }
  }

  private OdbcConnection open() {
    return new OdbcConnection(profile.get().tune(connectionString), profile.get().isWide(), errors);
  }

  /** An idle connection may have been ended by the server, or be stuck in a failed transaction. */
  private static boolean answersOrCloses(OdbcConnection connection) {
    try {
      connection.execute("VALUES (1)");
      return true;
    } catch (FloeException e) {
      connection.close();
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
