package io.floe.source.jdbc;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import io.floe.config.ConnectionConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * Finds the driver for a URL. DriverManager is no help: it hides the drivers of other class
 * loaders.
 */
final class JdbcDrivers {
  /**
   * Kept for good, since a driver registers itself and may load a native library, which only one
   * loader can.
   */
  private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private JdbcDrivers() {}

  static Driver find(ConnectionConfig.Jdbc config) {

    Stream<ClassLoader> loaders =
        config.jars().isEmpty()
            ? Stream.of(
                Thread.currentThread().getContextClassLoader(), JdbcDrivers.class.getClassLoader())
            : Stream.of(
                LOADERS.computeIfAbsent(
                    config.jars().stream().flatMap(path -> jarsAt(path, config)).toList(),
                    JdbcDrivers::loader));
    try {
      for (Driver driver :
          Iterables.concat(
              loaders.map(loader -> ServiceLoader.load(Driver.class, loader)).toList())) {
        if (takes(driver, config.url().reveal())) {
          return driver;
        }
      }
    } catch (ServiceConfigurationError | LinkageError | SQLException e) {
      throw missing(
          config,
          "a driver could not be loaded: "
              + Throwables.getRootCause(e).getClass().getSimpleName()
              + (e instanceof SQLException ? "" : ", " + e.getMessage()));
    }
    throw missing(
        config,
        "none "
            + (config.jars().isEmpty() ? "on the class path" : "in its jars")
            + " takes this URL");
  }

  /**
   * The driver's log is off meanwhile: pgJDBC writes a URL that it cannot parse to standard error.
   */
  static synchronized boolean takes(Driver driver, String url) throws SQLException {
    Logger log = Logger.getLogger(driver.getClass().getPackageName());
    Level usual = log.getLevel();
    log.setLevel(Level.OFF);
    try {
      return driver.acceptsURL(url);
    } finally {
      log.setLevel(usual);
    }
  }

  /** A folder stands for the jars in it. */
  private static Stream<Path> jarsAt(Path path, ConnectionConfig.Jdbc config) {
    try {
      return Files.isRegularFile(path)
          ? Stream.of(path)
          : MoreFiles.listFiles(path).stream()
              .filter(file -> MoreFiles.getFileExtension(file).equalsIgnoreCase("jar"))
              .sorted();
    } catch (IOException e) {
      throw missing(config, path + " is not a file or folder that can be read");
    }
  }

  /** It sees nothing of the application, whose libraries may have other versions. */
  private static ClassLoader loader(List<Path> jars) {
    try {
      List<URL> urls = new ArrayList<>();
      for (Path jar : jars) {
        urls.add(jar.toUri().toURL());
      }
      return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static FloeException missing(ConnectionConfig.Jdbc config, String reason) {
    return new FloeException(
        ErrorCode.NO_JDBC_DRIVER,
        "The connection %s has no JDBC driver for %s, since %s"
            .formatted(config.name(), config.url(), reason),
        "Check the url, and list the driver's jar, with any that it needs, in the connection's jars");
  }
}
