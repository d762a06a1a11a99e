package io.floe.source.odbc;

import io.floe.config.ConnectionString;
import io.floe.source.driver.Vendor;

/** A vendor whose database can be read through ODBC. */
public interface OdbcVendor extends Vendor {
  OdbcProfile odbcProfile(DriverInfo driver);

  /**
   * Adds the attributes that must hold from the first login on. It is not yet known which driver
   * answers, so every vendor is asked, and other drivers must ignore them.
   */
  default ConnectionString beforeFirstLogin(ConnectionString string) {
    return string;
  }
}
