package io.floe.config;

import java.nio.file.Path;

/**
 * Resolves the relative file paths in an ODBC connection string against a folder. Which attributes
 * hold paths depends on the driver.
 */
@FunctionalInterface
public interface PathResolver {
  ConnectionString resolve(ConnectionString string, Path folder);
}
