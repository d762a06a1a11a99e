package io.floe.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.floe.config.FloeUrl;
import io.floe.config.option.Options;
import io.floe.error.FloeException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:floe:<path of the YAML file>[?name=value&...]}. It registers itself
 * with {@link DriverManager}.
 */
public final class FloeDriver implements Driver {
  /** Such as "warn, reject or abort". */
  private static final Pattern WORDS = Pattern.compile("\\w+(, \\w+)* or \\w+");

  static {
    try {
      DriverManager.registerDriver(new FloeDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** Reads the file and opens no database. Returns null for another driver's URL. */
  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    return acceptsURL(url)
        ? Connections.open(url, requireNonNullElse(properties, new Properties()), Optional.empty())
        : null;
  }

  @Override
  public boolean acceptsURL(@Nullable String url) {
    return url != null && url.regionMatches(true, 0, FloeUrl.PREFIX, 0, FloeUrl.PREFIX.length());
  }

  /** Lists the session's options. Variables are left out, since their values may be secrets. */
  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    List<DriverPropertyInfo> options = new ArrayList<>();
    Options.descriptions()
        .forEach(
            (name, description) -> {
              DriverPropertyInfo option =
                  new DriverPropertyInfo(
                      name, properties == null ? null : properties.getProperty(name));
              option.description = "Takes " + description;
              if (WORDS.matcher(description).matches()) {
                option.choices = description.split(", | or ", -1);
              }
              options.add(option);
            });
    return options.toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return AvaticaDriver.VERSION.majorVersion;
  }

  @Override
  public int getMinorVersion() {
    return AvaticaDriver.VERSION.minorVersion;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw (SQLFeatureNotSupportedException)
        FloeException.unsupported("getParentLogger", "The driver logs through SLF4J")
            .toSqlException();
  }
}
