package io.floe.config;

import io.floe.config.report.LineageConfig;
import io.floe.config.report.ReportConfig;
import io.floe.error.Redactor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A whole configuration file.
 *
 * @param folder where its relative paths start
 * @param lineage throws if a variable in it is not set
 * @param redactor knows every secret that the file led to
 */
public record FloeConfig(
    Header header,
    Path folder,
    ReportConfig report,
    Optional<Supplier<LineageConfig>> lineage,
    ErrorFormat errorFormat,
    Map<String, ConnectionConfig> connections,
    List<Entity> entities,
    List<Mirror> mirrors,
    Redactor redactor) {

  /** What reports say of the file. */
  public record Header(String file, String version, Optional<Object> metadata) {}

  /** The mirror that has made an entity. */
  public Optional<Mirror> mirrorOf(Entity entity) {
    return entity
        .mirrored()
        .flatMap(
            table ->
                mirrors.stream()
                    .filter(mirror -> mirror.name().equals(table.mirror()))
                    .findFirst());
  }

  /** Whether another entity's rejected CSV files may go to the same folder. */
  public boolean sharesRejects(Entity entity) {
    return entity.mirrored().isPresent()
        || entities.stream()
            .anyMatch(
                other ->
                    !other.name().equals(entity.name())
                        && other.sink().rejected().equals(entity.sink().rejected()));
  }
}
