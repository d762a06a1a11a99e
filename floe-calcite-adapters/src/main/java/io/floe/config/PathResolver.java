package io.floe.config;

import java.nio.file.Path;

/**
 * Makes the file paths in a connection string start at a folder. Only a vendor knows where they
 * are.
 */
@FunctionalInterface
public interface PathResolver {
  ConnectionString resolve(ConnectionString string, Path folder);
}
