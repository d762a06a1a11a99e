package io.floe.mirror;

import io.floe.config.Entity;
import io.floe.error.FloeException;
import io.floe.source.Snapshot;
import io.floe.source.Source;
import io.floe.source.SourceColumn;
import java.util.List;
import java.util.Optional;

/**
 * One table of a mirror's source, with its entity.
 *
 * @param source through which it is to be read
 * @param from what follows FROM in a query of its rows
 * @param failure why it cannot be loaded. Its entity is then a stand-in
 */
public record MirroredTable(
    Entity entity,
    Source source,
    String schema,
    String name,
    String from,
    List<SourceColumn> columns,
    Optional<FloeException> failure) {
  public Optional<Snapshot> snapshot() {
    return source instanceof Snapshot snapshot ? Optional.of(snapshot) : Optional.empty();
  }
}
