package io.floe.config;

import io.floe.error.Redactor;
import java.nio.file.Path;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A whole configuration file.
 *
 * @param redactor knows every secret that the file led to
 */
public record FloeConfig(
    Header header,
    Path reportPath,
    ErrorFormat errorFormat,
    Map<String, ConnectionConfig> connections,
    List<Entity> entities,
    Redactor redactor) {

  /** What reports say of the file. */
  public record Header(String file, String version, Optional<Object> metadata) {}

  /** Reads the file and nothing else: no database is opened. */
  public static FloeConfig read(
      FloeUrl url, Map<String, String> environment, Consumer<SQLWarning> warnings) {
    return new ConfigReader(url, environment).read(warnings);
  }

  /** Whether another entity's rejected CSV files go to the same folder. */
  public boolean sharesRejects(Entity entity) {
    return entities.stream()
        .anyMatch(
            other ->
                !other.name().equals(entity.name())
                    && other.sink().rejected().equals(entity.sink().rejected()));
  }
}
