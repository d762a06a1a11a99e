package io.floe.source.odbc;

import com.google.common.base.Joiner;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.config.ConnectionString;
import io.floe.error.Redactor;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.driver.DriverThread;
import io.floe.source.driver.FetchedStream;
import io.floe.source.driver.Fetcher;
import io.floe.source.driver.QueryCanceller;
import io.floe.source.driver.VendorList;
import io.floe.source.driver.VendorSource;
import java.util.Map;
import java.util.function.Consumer;

/** A database behind an ODBC driver. */
public final class OdbcSource extends VendorSource<OdbcConnection, OdbcProfile> {

  private final ConnectionConfig.Odbc config;
  private final OdbcErrors errors;
  private final VendorList vendors;

  public OdbcSource(ConnectionConfig.Odbc config, Redactor redactor, VendorList vendors) {
    this.config = config;
    this.errors = new OdbcErrors(config, redactor, vendors);
    this.vendors = vendors;
  }

  @Override
  public String product(Execution execution) {
    DriverInfo driver = DriverThread.ask(execution, this::probe);
    return "%s through ODBC driver %s%s"
        .formatted(
            driver.product(),
            Joiner.on('.').join(driver.version()),
            vendors.choose(OdbcVendor.class, driver.product(), config.options()).isGeneric()
                ? " and the generic profile"
                : "");
  }

  @Override
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return profile(execution).catalog(new OdbcMetadata(this, provider, execution));
  }

  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
    return profile(execution)
        .read(
            query,
            sent -> start(sent, statement -> statement.execute(sent.sql()), execution),
            execution);
  }

  /** The call executes the statement, or a catalog function. */
  BatchStream start(SourceQuery query, Consumer<OdbcStatement> call, Execution execution) {
    return DriverThread.read(execution, () -> execute(query, call, execution));
  }

  private BatchStream execute(
      SourceQuery query, Consumer<OdbcStatement> call, Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      OdbcConnection connection = provider.lend(opening, query.preparation().isEmpty(), execution);
      query.preparation().ifPresent(connection::execute);
      // The statement is freed before the buffers that are bound to it.
      Cleanup buffers = opening.own(new Cleanup());
      OdbcStatement statement = opening.own(connection.newStatement());
      QueryCanceller canceller =
          new QueryCanceller(execution.cancellation(), statement::cancel, () -> {});
      Fetcher fetcher =
          canceller.during(
              () -> {
                call.accept(statement);
                return buffers.own(profile().fetcher(statement, query.formats(), execution));
              });
      return new FetchedStream(
          fetcher, query, config.options().fetchSize(), canceller, execution, opening);
    }
  }

  @Override
  protected Identified<OdbcProfile> identify() {
    DriverInfo driver = probe();
    OdbcVendor vendor = vendors.choose(OdbcVendor.class, driver.product(), config.options());
    return new Identified<>(vendor, vendor.dialect(driver.product()), vendor.odbcProfile(driver));
  }

  private DriverInfo probe() {
    ConnectionString string = config.connectionString();
    for (OdbcVendor vendor : vendors.of(OdbcVendor.class)) {
      string = vendor.beforeFirstLogin(string);
    }
    try (OdbcConnection probe = new OdbcConnection(string, false, errors)) {
      return DriverInfo.of(probe);
    }
  }

  @Override
  public OdbcConnection open() {
    return new OdbcConnection(
        profile().tune(config.connectionString()), profile().isWide(), errors);
  }

  @Override
  public void initialize(OdbcConnection connection, Execution execution) {
    vendor().session(config.options().schema()).forEach(connection::execute);
    profile().initialize(connection, execution);
  }

  @Override
  public void begin(OdbcConnection connection) {
    profile().begin(connection);
  }

  @Override
  public boolean end(OdbcConnection connection) {
    return profile().end(connection);
  }

  @Override
  public void close(OdbcConnection connection) {
    connection.close();
  }
}
