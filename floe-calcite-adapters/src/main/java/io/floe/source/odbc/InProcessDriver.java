package io.floe.source.odbc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.sun.jna.Platform;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.config.ConnectionString;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.source.driver.ConnectionProvider;
import io.floe.source.driver.DescribedColumn;
import io.floe.source.driver.DriverThread;
import io.floe.source.driver.FetchedStream;
import io.floe.source.driver.Fetcher;
import io.floe.source.driver.QueryCanceller;
import io.floe.source.driver.TimedLogin;
import io.floe.source.driver.VendorList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An ODBC driver that is loaded into this process. It lends a connection to each query. */
public final class InProcessDriver
    implements OdbcDriver, ConnectionProvider.Lifecycle<OdbcConnection> {
  private static final Logger LOG = LoggerFactory.getLogger(InProcessDriver.class);

  private final ConnectionConfig.Odbc config;
  private final OdbcErrors errors;
  private final VendorList vendors;
  private final ConnectionProvider<OdbcConnection> provider = new ConnectionProvider<>(this);
  private volatile @Nullable Chosen chosen;

  private record Chosen(OdbcVendor vendor, OdbcProfile profile) {
    TextWidth width() {
      return profile.isWide() ? TextWidth.WIDE : TextWidth.NARROW;
    }
  }

  public InProcessDriver(ConnectionConfig.Odbc config, Redactor redactor, VendorList vendors) {
    this.config = config;
    this.errors = new OdbcErrors(config, redactor, vendors);
    this.vendors = vendors;
  }

  @Override
  public DriverInfo identify(Execution execution) {
    return DriverThread.ask(execution, () -> logIn(execution));
  }

  @Override
  public BatchStream read(OdbcRequest request, Execution execution) {
    return DriverThread.read(execution, () -> execute(request, execution));
  }

  @Override
  public List<DescribedColumn> describe(String query, Execution execution) {
    return DriverThread.ask(
        execution,
        () -> {
          try (Cleanup owner = new Cleanup();
              OdbcStatement statement = lend(owner, true, execution).newStatement()) {
            return new QueryCanceller(execution.cancellation(), statement::cancel, () -> {})
                .during(() -> statement.columns().of(query, chosen().profile.preparesTwice()));
          }
        });
  }

  @Override
  public void closeIdle() {
    provider.closeIdle();
  }

  @Override
  public void close() {
    provider.close();
  }

  @Override
  public OdbcConnection open() {
    return open(chosen().profile.tune(config.connectionString()), chosen().width());
  }

  @Override
  public void initialize(OdbcConnection connection, Execution execution) {
    chosen().vendor.sessionNaming().ifPresent(connection::attempt);
    chosen().vendor.session(config.options().schema()).forEach(connection::execute);
    chosen().profile.initialize(connection, execution);
  }

  @Override
  public void check(OdbcConnection connection) {
    chosen().profile.check(connection);
  }

  @Override
  public void begin(OdbcConnection connection) {
    chosen().profile.begin(connection);
  }

  @Override
  public boolean end(OdbcConnection connection) {
    if (!connection.isSpent()) {
      chosen().profile.end(connection);
    }
    return !connection.isSpent();
  }

  @Override
  public void close(OdbcConnection connection) {
    connection.close();
  }

  /**
   * The connection serves the first query too, unless its profile needs another kind. Each login
   * may prompt its user.
   */
  private DriverInfo logIn(Execution execution) {
    ConnectionString string = config.connectionString();
    for (OdbcVendor vendor : vendors.of(OdbcVendor.class)) {
      string = vendor.beforeFirstLogin(string);
    }
    // A driver with no wide calls would get other characters than ASCII in the locale's encoding.
    // On macOS, wide text may be UTF-32.
    TextWidth width =
        Platform.isWindows()
                || (!Platform.isMac() && CharMatcher.ascii().matchesAllOf(string.reveal()))
            ? TextWidth.WIDE
            : TextWidth.NARROW;
    try {
      return logIn(string, width, execution);
    } catch (FloeException e) {
      if (width == TextWidth.NARROW || !e.fault().equals(OdbcErrors.WRONG_WIDTH)) {
        throw e;
      }
      return logIn(string, TextWidth.NARROW, execution);
    }
  }

  private DriverInfo logIn(ConnectionString string, TextWidth width, Execution execution) {
    try (Cleanup owner = new Cleanup()) {
      OdbcConnection first = owner.own(open(string, width));
      DriverInfo driver = DriverInfo.of(first, execution.allocator());
      OdbcVendor vendor = vendors.choose(OdbcVendor.class, driver.product(), config.options());
      Chosen choice = new Chosen(vendor, vendor.odbcProfile(driver));
      chosen = choice;
      if (choice.width() == width && choice.profile.tune(string).reveal().equals(string.reveal())) {
        owner.handOver();
        provider.adopt(first, execution);
      }
      return driver;
    }
  }

  private OdbcConnection open(ConnectionString string, TextWidth width) {
    return TimedLogin.open(
        config, () -> new OdbcConnection(string, width, errors), OdbcConnection::close);
  }

  private Chosen chosen() {
    return requireNonNull(chosen);
  }

  private OdbcConnection lend(Cleanup owner, boolean reusable, Execution execution) {
    if (chosen == null) {
      logIn(execution);
    }
    return provider.lend(owner, reusable, execution);
  }

  private BatchStream execute(OdbcRequest request, Execution execution) {
    String preparation = request instanceof OdbcRequest.Query query ? query.preparation() : null;
    try (Cleanup opening = new Cleanup()) {
      OdbcConnection connection = lend(opening, preparation == null, execution);
      if (preparation != null) {
        connection.execute(preparation);
      }
      // The statement is freed before the buffers that are bound to it.
      Cleanup buffers = opening.own(new Cleanup());
      OdbcStatement statement = opening.own(connection.newStatement());
      QueryCanceller canceller =
          new QueryCanceller(
              execution.cancellation(),
              connection.stopper().isPresent() ? () -> stop(connection) : statement::cancel,
              () -> {});
      Fetcher fetcher =
          canceller.during(
              () -> {
                start(statement, request, execution);
                return buffers.own(
                    chosen().profile.fetcher(statement, request.formats(), execution));
              });
      // Else freeing the statement would first read the rest of its result.
      opening.own(
          () -> {
            if (!statement.hasEnded()) {
              stop(connection);
            }
          });
      return new FetchedStream(
          fetcher,
          request.formats(),
          request instanceof OdbcRequest.Query query ? query.fetchSize() : Integer.MAX_VALUE,
          canceller,
          execution,
          opening);
    }
  }

  private static void start(OdbcStatement statement, OdbcRequest request, Execution execution) {
    if (request instanceof OdbcRequest.Query query) {
      statement.reportWarnings(execution);
      statement.execute(query.sql());
    } else if (request instanceof OdbcRequest.Listing listing) {
      statement.list(listing.function(), listing.catalog(), listing.schema(), listing.table());
    }
  }

  /** Stops a connection's query through another connection, if its profile has said how. */
  private void stop(OdbcConnection running) {
    running
        .stopper()
        .ifPresent(
            stopper -> {
              running.spend();
              try (OdbcConnection other = open()) {
                stopper.accept(other);
              } catch (FloeException e) {
                LOG.debug("A query could not be stopped: {}", e.code());
              }
            });
  }
}
