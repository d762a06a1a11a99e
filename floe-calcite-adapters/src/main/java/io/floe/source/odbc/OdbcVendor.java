package io.floe.source.odbc;

import io.floe.config.ConnectionString;
import io.floe.source.driver.Vendor;
import java.util.Optional;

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

  /**
   * A statement that gives a new session its application name, which the database may refuse.
   * Unlike an attribute of the login, it cannot keep anyone out.
   */
  default Optional<String> sessionNaming() {
    return Optional.empty();
  }
}
