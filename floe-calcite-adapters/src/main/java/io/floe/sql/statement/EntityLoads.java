package io.floe.sql.statement;

import com.google.common.base.Ascii;
import io.floe.batch.Cleanup;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.schema.NewDatabase;
import io.floe.clickhouse.table.TargetTable;
import io.floe.config.Entity;
import io.floe.config.Mirror;
import io.floe.config.Sink;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.load.Run;
import io.floe.load.Verification;
import io.floe.load.plan.LoadPlan;
import io.floe.mirror.MirrorTables;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.system.RunTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Loads, verifies or explains the entities and mirrors that a procedure names. */
public record EntityLoads(StatementContext context) {
  /**
   * Loads or replays them, and only then throws if any did not load. Returns their rows of {@code
   * floe.runs}.
   */
  public ResultRows run(List<EntityChoice.Item> chosen, LoadPlan.Purpose purpose) {
    if (context.options().loadKey().isPresent()) {
      checkTargetsDiffer(
          chosen.stream()
              .flatMap(
                  item ->
                      item instanceof EntityChoice.Single single
                          ? Stream.of(single.entity())
                          : Stream.empty())
              .toList());
    }
    return loads()
        .inARun(
            run -> {
              for (EntityChoice.Item item : chosen) {
                if (item instanceof EntityChoice.Tables tables) {
                  mirror(run, tables, purpose);
                } else if (item instanceof EntityChoice.Single single
                    && takesPart(single.entity(), single.isNamed(), purpose)) {
                  run.load(
                      List.of(single.entity()),
                      purpose,
                      loads().binder(Optional.of(run.id()), MirrorTables.NONE),
                      1);
                }
              }
              run.checkAllLoaded();
              return context.answer(RunTable.of(run.records()));
            });
  }

  /** Compares each one's source with its target. */
  public List<Verification.Result> verify(List<EntityChoice.Item> chosen) {
    return loads()
        .uninterrupted(
            () -> {
              try (Verification verification = new Verification(context.forRun())) {
                for (EntityChoice.Item item : chosen) {
                  try {
                    open(
                        item,
                        true,
                        (entities, tables) ->
                            verification.compare(
                                entities,
                                loads().binder(Optional.empty(), tables),
                                context.options().parallelism()));
                  } catch (FloeException e) {
                    context.request().cancellation().check();
                    verification.fail(item.name(), e);
                  }
                }
                return verification.results();
              }
            });
  }

  public ResultRows explain(List<EntityChoice.Item> chosen) {
    StringBuilder plans = new StringBuilder();
    for (EntityChoice.Item item : chosen) {
      open(
          item,
          false,
          (entities, tables) ->
              entities.forEach(
                  entity ->
                      plans.append(
                          loads()
                              .explain(
                                  planner -> planner.plan(entity, LoadPlan.Purpose.RUN), tables))));
    }
    return context.explanation(plans.toString());
  }

  private void open(
      EntityChoice.Item item, boolean reads, BiConsumer<List<Entity>, MirrorTables> work) {
    if (item instanceof EntityChoice.Tables some) {
      try (MirrorTables tables = some.open(context, reads)) {
        work.accept(tables.entities(), tables);
      }
    } else {
      work.accept(List.of(((EntityChoice.Single) item).entity()), MirrorTables.NONE);
    }
  }

  private void mirror(Run run, EntityChoice.Tables some, LoadPlan.Purpose purpose) {
    Mirror mirror = some.mirror();
    Optional<MirrorTables> opened =
        run.prepare(
            mirror.standIn(mirror.name(), "*"),
            () -> {
              try (Cleanup opening = new Cleanup()) {
                MirrorTables tables = opening.own(some.open(context, true));
                if (!context.options().dryRun()) {
                  createDatabase(mirror.to());
                }
                opening.handOver();
                return tables;
              }
            });
    opened.ifPresent(
        tables -> {
          try {
            List<Entity> entities =
                tables.entities().stream()
                    .filter(entity -> takesPart(entity, some.hasTheNameOf(entity), purpose))
                    .toList();
            for (List<Entity> group : new LoadOrder(context.session()).inGroups(entities)) {
              run.load(
                  group,
                  purpose,
                  loads().binder(Optional.of(run.id()), tables),
                  context.options().parallelism());
            }
          } finally {
            context
                .forRun()
                .warnIfFails(tables::close, "The mirror's snapshot did not end in order.");
          }
        });
  }

  private void createDatabase(Sink.Table tables) {
    context.executing(
        execution -> {
          ClickHouseServer server =
              context.catalog(execution).connection(tables.connection()).writable();
          NewDatabase.createIfMissing(
              server,
              tables.database().orElse(server.config().database()),
              execution.cancellation());
          return server;
        });
  }

  /**
   * Only an entity with a key has rejects to replay. One that is named, or stands in for a failure,
   * is told why it has none.
   */
  private static boolean takesPart(Entity entity, boolean isNamed, LoadPlan.Purpose purpose) {
    return purpose != LoadPlan.Purpose.REPLAY
        || isNamed
        || entity.query().isEmpty()
        || !entity.rules().schema().primaryKey().isEmpty();
  }

  /** A load key is used up for a table, so the second entity of one would be skipped. */
  private void checkTargetsDiffer(List<Entity> entities) {
    Map<List<String>, Entity> byTarget = new HashMap<>();
    for (Entity entity : entities) {
      Sink.Table sink = entity.sink().accepted();
      Optional<Entity> other =
          context
              .session()
              .placeOf(sink)
              .map(
                  place ->
                      byTarget.put(
                          List.of(
                              serverOf(sink, place, entities),
                              place.database(),
                              Ascii.toLowerCase(sink.table())),
                          entity));
      if (other.isPresent()) {
        throw new FloeException(
            ErrorCode.BAD_OPTION,
            "The entities %s and %s load one table, and floe.load_key allows it one load"
                .formatted(other.get().name(), entity.name()),
            "Run each by itself, with a key of its own");
      }
    }
  }

  /** Its URL, or its database's UUID if another entity names such a table under another URL. */
  private String serverOf(Sink.Table sink, SessionState.Place place, List<Entity> entities) {
    boolean mayBeShared =
        entities.stream()
            .map(entity -> entity.sink().accepted())
            .filter(other -> other.table().equalsIgnoreCase(sink.table()))
            .flatMap(other -> context.session().placeOf(other).stream())
            .anyMatch(other -> other.database().equals(place.database()) && !other.equals(place));
    try {
      return (mayBeShared
              ? TargetTable.databaseUuid(
                  context.session().database(sink.connection()).server().orElseThrow(),
                  place.database(),
                  context.request().cancellation())
              : Optional.<String>empty())
          .orElse(place.url().toString());
    } catch (FloeException down) { // Its own load will report that.
      return place.url().toString();
    }
  }

  private Loads loads() {
    return new Loads(context);
  }
}
