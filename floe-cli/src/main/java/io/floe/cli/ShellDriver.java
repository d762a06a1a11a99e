package io.floe.cli;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Gives sqlline its connections under a URL that holds nothing. sqlline shows a URL in its prompt,
 * and would split a variable at its blanks and quotes.
 */
final class ShellDriver implements Driver {
  private static final String URL = "jdbc:floe";

  private final ConfigOption config;

  private ShellDriver(ConfigOption config) {
    this.config = config;
  }

  /** Returns the URL for sqlline. */
  static String register(ConfigOption config) throws SQLException {
    DriverManager.registerDriver(new ShellDriver(config));
    return URL;
  }

  @Override
  public @Nullable Connection connect(String url, Properties ignored) throws SQLException {
    return acceptsURL(url) ? config.connect() : null;
  }

  @Override
  public boolean acceptsURL(String url) {
    return URL.equals(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }
}
