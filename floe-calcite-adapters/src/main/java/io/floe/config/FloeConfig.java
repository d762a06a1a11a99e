package io.floe.config;

import io.floe.error.Redactor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

  /** Whether another entity's rejected CSV files go to the same folder. */
  public boolean sharesRejects(Entity entity) {
    return entities.stream()
        .anyMatch(
            other ->
                !other.name().equals(entity.name())
                    && other.sink().rejected().equals(entity.sink().rejected()));
  }
}
