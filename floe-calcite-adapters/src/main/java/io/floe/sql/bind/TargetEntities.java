package io.floe.sql.bind;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.schema.TableMark;
import io.floe.clickhouse.table.TargetTable;
import io.floe.config.DeclaredType;
import io.floe.config.Entity;
import io.floe.config.Mirror;
import io.floe.config.Sink;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.mirror.MirrorTables;
import io.floe.mirror.MirroredTable;
import io.floe.mirror.TableListing;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.catalog.SourceNamespace;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the entities whose target a table is. That holds through any connection to the same server.
 */
record TargetEntities(InsertTarget target, SessionState session, Catalog catalog) {
  /** With no source asked, so a mirror's has its masks but not its key. */
  List<Entity> withTheirMasks() {
    return all(
        mirror ->
            sourceTableOf(mirror)
                .flatMap(table -> fromItsTarget(mirror, table, List.of(Mirror.Table.ANY_KEY))));
  }

  private List<Entity> all(Function<Mirror, Optional<Entity>> mirrored) {
    return Stream.concat(
            configured().stream(),
            session.config().mirrors().stream().flatMap(mirror -> mirrored.apply(mirror).stream()))
        .toList();
  }

  /** The contract for an INSERT. One of the INSERT's own connection comes first. */
  Optional<Entity> choose(Optional<String> wanted) {
    List<Entity> all = all(this::mirrored);
    List<Entity> near =
        all.stream()
            .filter(
                entity ->
                    entity
                        .sink()
                        .accepted()
                        .connection()
                        .equals(target.namespace().database().name()))
            .toList();
    List<Entity> chosen =
        wanted.isPresent()
            ? all.stream().filter(entity -> entity.name().equalsIgnoreCase(wanted.get())).toList()
            : near.isEmpty() ? all : near;
    if (chosen.size() > 1 || (chosen.isEmpty() && wanted.isPresent())) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "floe.entity must pick one of the entities of "
              + target.label()
              + ", which are: "
              + (all.isEmpty() ? "none" : all.stream().map(Entity::name).collect(joining(", "))),
          "SET floe.entity to one of them, or RESET it");
    }
    return chosen.stream().findFirst();
  }

  /** Throws unless the table is that entity's alone, where it is a mirror's or deletes rows. */
  void checkOwnedBy(Entity entity) {
    Optional<Mirror> mirror = session.config().mirrorOf(entity);
    if (mirror.isEmpty() && !entity.sink().merge().deletes().areApplied()) {
      return;
    }
    Optional<String> mark = TableMark.entityOf(target.table());
    boolean isMarked = mark.equals(Optional.of(entity.name()));
    Optional<String> other =
        Streams.concat(
                configured().stream().map(Entity::name).filter(name -> !name.equals(entity.name())),
                session.config().entities().stream()
                    .filter(
                        one ->
                            one.sink()
                                .rejectTable()
                                .filter(sink -> isTargetOf(sink, one.name(), false))
                                .isPresent())
                    .map(Entity::name),
                session.config().mirrors().stream()
                    .filter(one -> !isMarked && !mirror.equals(Optional.of(one)))
                    .flatMap(one -> sourceTableOf(one).map(one::entityOf).stream()))
            .findFirst();
    if (other.isPresent()) {
      throw unfit(
          "is also a target of the entity %s, and %s"
              .formatted(
                  other.get(),
                  mirror.isPresent()
                      ? "a mirror shares no table"
                      : "on_missing would delete its rows"),
          mirror.isPresent()
              ? "Exclude the table from the mirror, or give the mirror a prefix"
              : "Give each its own table, or remove on_missing");
    }
    if (mirror.isPresent() && !target.table().isNew() && !isMarked && !mirror.get().adopts()) {
      throw unfit(
          "exists, and was not created for the entity " + entity.name(),
          "To have the mirror replace its rows, set adopt: true under to. Else give the mirror a prefix or another database, or exclude the table");
    }
  }

  private List<Entity> configured() {
    return session.config().entities().stream()
        .filter(
            entity ->
                isTargetOf(
                    entity.sink().accepted(), entity.name(), entity.rules().schema().hasMasks()))
        .toList();
  }

  /** Its source is asked for the table's key. A table that has gone from there keeps its masks. */
  private Optional<Entity> mirrored(Mirror mirror) {
    Optional<String> table = sourceTableOf(mirror);
    if (table.isEmpty()) {
      return Optional.empty();
    }
    SourceNamespace source = catalog.connection(mirror.from().connection());
    TableListing listing = source.listing(mirror);
    Optional<String> found = Spelling.resolve(table.get(), listing.tables());
    if (found.isEmpty()) {
      return fromItsTarget(mirror, table.get(), List.of());
    }
    try (MirrorTables tables =
        MirrorTables.describe(
            mirror,
            listing,
            List.of(found.get()),
            source.database().source(),
            catalog.execution())) {
      return tables.tableOf(tables.entities().get(0)).map(MirroredTable::entity);
    }
  }

  /** The entity of a mirror's table, as far as its target tells. */
  private Optional<Entity> fromItsTarget(Mirror mirror, String table, List<String> key) {
    Map<String, DeclaredType> columns =
        Maps.toMap(
            Iterables.concat(target.table().writable(), key),
            name ->
                target
                    .table()
                    .field(name)
                    .flatMap(field -> target.table().known(name))
                    .map(column -> DeclaredType.of(column.type()))
                    .orElse(DeclaredType.STRING));
    Optional<String> entry = Spelling.resolve(table, mirror.named().keySet());
    return entry
        .or(() -> TableMark.entityOf(target.table()))
        .map(any -> mirror.template().apply(new Mirror.Table(table, entry, columns, key)));
  }

  /**
   * The table of a mirror's source that this one is loaded from, going by its mark or, if the
   * mirror adopts, by its name.
   */
  private Optional<String> sourceTableOf(Mirror mirror) {
    String name = target.table().name().table();
    String prefix = mirror.to().table();
    Optional<String> adopted = Optional.empty();
    if (mirror.adopts() && !target.table().isNew()) {
      adopted =
          mirror.named().entrySet().stream()
              .filter(entry -> entry.getValue().table().equals(name))
              .map(Map.Entry::getKey)
              .findFirst()
              .or(
                  () ->
                      Optional.of(name)
                          .filter(any -> name.startsWith(prefix))
                          .map(any -> name.substring(prefix.length())))
              .filter(
                  table ->
                      isTargetOf(
                          new Sink.Table(
                              mirror.to().connection(),
                              mirror.to().database(),
                              name,
                              Options.NONE,
                              Optional.empty()),
                          mirror.entityOf(table),
                          true));
    }
    Optional<String> byName = adopted;
    return TableMark.entityOf(target.table())
        .flatMap(mirror::tableOf)
        .or(() -> byName)
        .filter(mirror.from()::covers);
  }

  private boolean isTargetOf(Sink.Table sink, String entity, boolean hasMasks) {
    TargetTable table = target.table();
    Execution execution = catalog.execution();
    SessionState.Place here =
        SessionState.Place.of(target.server().config().url(), table.name().database());
    Optional<SessionState.Place> there =
        session.placeOf(sink).filter(place -> place.database().equals(here.database()));
    boolean hasItsName =
        sink.table().equals(table.name().table())
            || (sink.table().equalsIgnoreCase(table.name().table())
                && target
                    .namespace()
                    .find(sink.table())
                    .map(table.name().table()::equals)
                    .orElse(true));
    if (there.isEmpty() || !hasItsName) {
      return false;
    }
    try {
      ClickHouseServer other = session.database(sink.connection()).server().orElseThrow();
      return there.get().equals(here)
          || (table.isNew()
              ? table.databaseUuid().isPresent()
                  && table
                      .databaseUuid()
                      .equals(
                          TargetTable.databaseUuid(
                              other, here.database(), execution.cancellation()))
              : table.isAlsoOn(target.server(), other, execution.cancellation()));
    } catch (FloeException e) {
      execution.cancellation().check();
      String doubt =
          "The entity %s names a table of this name on the connection %s, which cannot be asked whether it is %s."
              .formatted(entity, sink.connection(), target.label());
      // Its masks would be passed by, if it is.
      if (hasMasks) {
        throw e.after(doubt);
      }
      execution.warn(
          ErrorCode.ENTITY_UNVERIFIED.warning(
              doubt + " Its rules are not applied. " + e.problem()));
      return false;
    }
  }

  private FloeException unfit(String problem, String remedy) {
    return new FloeException(
        ErrorCode.UNFIT_TARGET, "The table " + target.label() + " " + problem, remedy);
  }
}
