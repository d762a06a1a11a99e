package io.floe.config;

import java.nio.file.Path;
import java.util.List;

/** What a configuration needs to know of the source databases that have a profile. */
public interface SourceProfiles {
  /** The values of {@code profile}, besides {@code auto}. */
  List<String> names();

  /**
   * Resolves the relative file paths in an ODBC connection string against a folder. Which
   * attributes hold paths depends on the driver.
   */
  ConnectionString resolvePaths(ConnectionString string, Path folder);
}
