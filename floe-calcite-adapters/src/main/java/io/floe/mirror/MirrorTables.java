package io.floe.mirror;

import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.Entity;
import io.floe.config.Mirror;
import io.floe.source.Snapshot;
import io.floe.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Some of a mirror's tables, as they are at one moment. It owns the snapshot that they are read
 * from.
 */
public final class MirrorTables implements AutoCloseable {
  /** For the entities that no mirror has made. */
  public static final MirrorTables NONE = new MirrorTables(Map.of(), new Cleanup());

  private final Map<String, MirroredTable> byEntity;
  private final Cleanup resources;

  private MirrorTables(Map<String, MirroredTable> byEntity, Cleanup resources) {
    this.byEntity = byEntity;
    this.resources = resources;
  }

  /** Describes those tables, for plans that read no row. */
  public static MirrorTables describe(
      Mirror mirror,
      TableListing listing,
      List<String> tables,
      Source source,
      Execution execution) {
    listing.check(execution::warn);
    return new MirrorTables(
        new TableEntities(mirror, listing, source, execution).of(tables), new Cleanup());
  }

  /**
   * The same for reading them, from one snapshot if the source can share one. It keeps the
   * execution until it is closed.
   *
   * @param mayBeLeft whether they are still read once the snapshot is lost
   */
  public static MirrorTables open(
      Mirror mirror,
      TableListing listing,
      List<String> tables,
      Source source,
      boolean mayBeLeft,
      Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      opening.own(execution.retain());
      // First, since its locks keep the columns as they are then described.
      Source shared =
          source
              .dialect()
              .snapshotOfTables(listing.schema(), tables)
              .<Source>map(
                  export -> opening.own(new Snapshot(source, export, mayBeLeft, execution)))
              .orElse(source);
      return new MirrorTables(
          describe(mirror, listing, tables, shared, execution).byEntity, opening.handOver());
    }
  }

  public List<Entity> entities() {
    return byEntity.values().stream().map(MirroredTable::entity).toList();
  }

  /** Absent for an entity that is not among them. Throws if its table cannot be loaded. */
  public Optional<MirroredTable> tableOf(Entity entity) {
    Optional<MirroredTable> table = Optional.ofNullable(byEntity.get(entity.name()));
    table
        .flatMap(MirroredTable::failure)
        .ifPresent(
            failure -> {
              throw failure;
            });
    return table;
  }

  @Override
  public void close() {
    resources.close();
  }
}
