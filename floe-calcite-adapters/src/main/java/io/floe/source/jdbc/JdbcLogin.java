package io.floe.source.jdbc;

import com.google.common.collect.ImmutableMap;
import io.floe.config.ConnectionConfig;
import io.floe.config.JdbcUrl;
import io.floe.source.driver.VendorList;
import java.sql.Driver;
import java.util.Map;
import java.util.Optional;

/**
 * What a JDBC driver is given to connect, apart from the user and the password.
 *
 * @param driver one that comes in this jar; absent to look for one that takes the URL
 */
public record JdbcLogin(Optional<Driver> driver, JdbcUrl url, Map<String, String> properties) {
  /** With further properties. Drivers let a URL's own parameters win over them. */
  public JdbcLogin with(Map<String, String> more) {
    return new JdbcLogin(
        driver,
        url,
        ImmutableMap.<String, String>builder().putAll(properties).putAll(more).buildKeepingLast());
  }

  static JdbcLogin of(ConnectionConfig.Jdbc config, VendorList vendors) {
    JdbcLogin login = new JdbcLogin(Optional.empty(), config.url(), Map.of());
    for (JdbcVendor vendor : vendors.of(JdbcVendor.class)) {
      login = vendor.beforeLogin(login, config);
    }
    return login;
  }
}
