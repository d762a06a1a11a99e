package io.floe.source.jdbc;

import io.floe.config.ConnectionConfig;
import io.floe.config.JdbcUrl;
import io.floe.source.driver.Product;
import io.floe.source.driver.Vendor;
import java.sql.Connection;
import java.sql.SQLException;

/** A vendor whose database can be read through JDBC. */
public interface JdbcVendor extends Vendor {
  JdbcProfile jdbcProfile(Product product, ConnectionConfig.Jdbc config);

  /**
   * Adapts the login, if the URL is for a driver of this database. It is not yet known which
   * database answers, so every vendor is asked.
   */
  default JdbcLogin beforeLogin(JdbcLogin login, ConnectionConfig.Jdbc config) {
    return login;
  }

  /** Gives a new session its application name, where that can follow the login. It may fail. */
  default void nameSession(Connection connection, JdbcUrl url) throws SQLException {}
}
