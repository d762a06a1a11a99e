package io.floe.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.floe.config.FloeUrl;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A DataSource for one configuration, for pools and containers that set a bean's properties. Like
 * {@link FloeDriver}, it reads the file for each connection and opens no database.
 */
public final class FloeDataSource implements DataSource {
  private final Map<String, String> properties = new ConcurrentHashMap<>();
  private volatile @Nullable String url;
  private volatile @Nullable PrintWriter logWriter;
  private volatile int loginTimeout;

  /** Makes one that has no URL yet. */
  public FloeDataSource() {}

  /** Takes {@code jdbc:floe:<path of the YAML file>[?name=value&...]}. */
  public void setUrl(@Nullable String url) {
    this.url = url;
  }

  /** Returns the URL as it was set, with its parameters. */
  public @Nullable String getUrl() {
    return url;
  }

  /** Sets the variable {@code ${user}}. */
  public void setUser(@Nullable String user) {
    setProperty("user", user);
  }

  /** Returns the variable {@code ${user}}. */
  public @Nullable String getUser() {
    return properties.get("user");
  }

  /** Sets the variable {@code ${password}}, which no getter gives back. */
  public void setPassword(@Nullable String password) {
    setProperty("password", password);
  }

  /**
   * Sets a {@code floe.*} or {@code clickhouse.*} option, or else a variable. Null removes it. A
   * parameter of the URL wins over it.
   */
  public void setProperty(String name, @Nullable String value) {
    properties.compute(name, (unused, before) -> value);
  }

  /** Sets each as {@link #setProperty} does, and keeps the others. */
  public void setProperties(Properties more) {
    more.stringPropertyNames().forEach(name -> setProperty(name, more.getProperty(name)));
    more.forEach((name, value) -> setProperty(name.toString(), value.toString()));
  }

  @Override
  public Connection getConnection() throws SQLException {
    return getConnection(null, null);
  }

  /** An argument that is not null stands for that variable in this connection. */
  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    Properties all = new Properties();
    all.putAll(properties);
    Optional.ofNullable(user).ifPresent(given -> all.put("user", given));
    Optional.ofNullable(password).ifPresent(given -> all.put("password", given));
    Connection connection = new FloeDriver().connect(requireNonNullElse(url, ""), all);
    if (connection == null) {
      throw new FloeException(
              ErrorCode.BAD_URL,
              "The data source has no URL that starts with " + FloeUrl.PREFIX,
              "Set its property url to jdbc:floe:<path of the YAML file>")
          .toSqlException();
    }
    return connection;
  }

  /** Has no effect, since connecting waits for no database. */
  @Override
  public void setLoginTimeout(int seconds) {
    this.loginTimeout = seconds;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  /** Has no effect, since the driver logs through SLF4J. */
  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    this.logWriter = writer;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return new FloeDriver().getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlExceptionProxy.unwrap(this, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
