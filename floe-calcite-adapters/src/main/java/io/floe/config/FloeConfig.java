package io.floe.config;

import io.floe.error.Redactor;
import java.nio.file.Path;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A whole configuration file.
 *
 * @param redactor knows every secret that the file led to
 */
public record FloeConfig(
    Path reportPath,
    Map<String, ConnectionConfig> connections,
    List<Entity> entities,
    Redactor redactor) {

  /** Reads the file and nothing else: no database is opened. */
  public static FloeConfig read(
      FloeUrl url, Map<String, String> environment, Consumer<SQLWarning> warnings) {
    return new ConfigReader(url, environment).read(warnings);
  }
}
