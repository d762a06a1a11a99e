package io.floe.source.odbc;

import com.google.common.base.Joiner;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.driver.VendorList;
import io.floe.source.driver.VendorSource;
import java.util.Map;

/** A database behind an ODBC driver. */
public final class OdbcSource extends VendorSource<OdbcProfile> {
  private final ConnectionConfig.Odbc config;
  private final OdbcDriver driver;
  private final VendorList vendors;

  /** It takes over the driver. */
  public OdbcSource(ConnectionConfig.Odbc config, OdbcDriver driver, VendorList vendors) {
    super(config.name());
    this.config = config;
    this.driver = driver;
    this.vendors = vendors;
  }

  @Override
  public String product(Execution execution) {
    DriverInfo info = driver.identify(execution);
    return "%s through ODBC driver %s%s"
        .formatted(
            info.product(),
            Joiner.on('.').join(info.version()),
            vendorOf(info).isGeneric() ? " and the generic profile" : "");
  }

  @Override
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return database(execution).profile().catalog(new OdbcMetadata(this, driver, execution));
  }

  @Override
  public void close() {
    driver.close();
  }

  @Override
  protected BatchStream read(OdbcProfile profile, SourceQuery query, Execution execution) {
    return profile.read(
        query,
        sent ->
            driver.read(
                new OdbcRequest.Query(
                    sent.sql(),
                    sent.formats(),
                    sent.preparation().orElse(null),
                    sent.fetchSize().orElse(config.options().fetchSize())),
                execution),
        execution);
  }

  @Override
  protected Identified<OdbcProfile> identify(Execution execution) {
    DriverInfo info = driver.identify(execution);
    OdbcVendor vendor = vendorOf(info);
    return new Identified<>(info.product(), vendor, vendor.odbcProfile(info));
  }

  @Override
  protected void closeIdle() {
    driver.closeIdle();
  }

  private OdbcVendor vendorOf(DriverInfo info) {
    return vendors.choose(OdbcVendor.class, info.product(), config.options());
  }
}
