package io.floe.sql.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.Worker;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.table.TargetTable;
import io.floe.config.Entity;
import io.floe.config.Mirror;
import io.floe.config.Sink;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.load.LoadPlan;
import io.floe.load.Recovery;
import io.floe.load.Run;
import io.floe.load.Verification;
import io.floe.mirror.MirrorTables;
import io.floe.sql.bind.Insert;
import io.floe.sql.bind.InsertPlanner;
import io.floe.sql.bind.SqlBinder;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.parse.Command;
import io.floe.sql.system.RunTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the loads of one statement, as one run. */
public record Loads(StatementContext context) {
  public StatementResult insert(Command.Planned command) {
    List<List<@Nullable Object>> sets = context.request().sets();
    if (command.explain()) {
      return context.explanation(
          explain(planner -> planner.plan(command, sets), MirrorTables.NONE));
    }
    return inARun(
        run -> {
          SqlBinder binder = binder(Optional.of(run.id()), MirrorTables.NONE);
          AtomicReference<Insert> lastTry = new AtomicReference<>();
          RunRecord record =
              run.load(
                  (wideDates, execution) -> {
                    Insert insert =
                        binder.plan(planner -> planner.plan(command, sets), wideDates, execution);
                    lastTry.set(insert);
                    return insert.load();
                  },
                  () ->
                      InsertPlanner.identityOf(
                          command, context.session().config(), context.options()),
                  // A mistake in the statement is no run, but a night's load that found a database
                  // down is.
                  failure -> failure.code().isOfAConnection());
          return new StatementResult.Count(
              record.progress().status() == RunStatus.SKIPPED
                  ? Collections.nCopies(sets.size(), 0L)
                  : requireNonNull(lastTry.get()).accepted());
        });
  }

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
    return inARun(
        run -> {
          for (EntityChoice.Item item : chosen) {
            if (item instanceof EntityChoice.Tables tables) {
              mirror(run, tables, purpose);
            } else if (item instanceof EntityChoice.Single single
                && (single.isNamed() || takesPart(single.entity(), purpose))) {
              run.load(
                  List.of(single.entity()),
                  purpose,
                  binder(Optional.of(run.id()), MirrorTables.NONE),
                  1);
            }
          }
          run.checkAllLoaded();
          return context.answer(RunTable.of(run.records()));
        });
  }

  /** Compares each one's source with its target. */
  public List<Verification.Result> verify(List<EntityChoice.Item> chosen) {
    return uninterrupted(
        () -> {
          List<Verification.Result> results = new ArrayList<>();
          try (Verification verification = new Verification(context.forRun())) {
            forEach(
                chosen,
                true,
                (entities, tables) ->
                    results.addAll(
                        verification.of(
                            entities,
                            binder(Optional.empty(), tables),
                            context.options().parallelism())));
          }
          return results;
        });
  }

  /** Returns the rows of {@code floe.runs} that it settled. */
  public ResultRows recover() {
    Recovery recovery =
        new Recovery(
            context.forRun(),
            context.session().databases().stream()
                .flatMap(database -> database.server().stream())
                .toList());
    return context.answer(RunTable.of(uninterrupted(recovery::recoverAll)));
  }

  public ResultRows explain(List<EntityChoice.Item> chosen) {
    StringBuilder plans = new StringBuilder();
    forEach(
        chosen,
        false,
        (entities, tables) ->
            entities.forEach(
                entity ->
                    plans.append(
                        explain(planner -> planner.plan(entity, LoadPlan.Purpose.RUN), tables))));
    return context.explanation(plans.toString());
  }

  private String explain(Function<InsertPlanner, Insert> planning, MirrorTables tables) {
    try (Execution execution = context.newExecution()) {
      return binder(Optional.empty(), tables).plan(planning, Set.of(), execution).explain();
    }
  }

  private void forEach(
      List<EntityChoice.Item> chosen, boolean reads, BiConsumer<List<Entity>, MirrorTables> work) {
    for (EntityChoice.Item item : chosen) {
      if (item instanceof EntityChoice.Tables some) {
        try (MirrorTables tables = some.open(context, reads)) {
          work.accept(tables.entities(), tables);
        }
      } else {
        work.accept(List.of(((EntityChoice.Single) item).entity()), MirrorTables.NONE);
      }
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
            run.load(
                tables.entities().stream()
                    .filter(
                        entity ->
                            takesPart(entity, purpose)
                                || entity.query().isEmpty()
                                || some.names().stream()
                                    .anyMatch(
                                        name -> name.isExact() && name.matches(entity.name())))
                    .toList(),
                purpose,
                binder(Optional.of(run.id()), tables),
                context.options().parallelism());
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
          server.createDatabaseIfMissing(
              tables.database().orElse(server.config().database()), execution.cancellation());
          return server;
        });
  }

  /** Only an entity with a key has rejects to replay. */
  private static boolean takesPart(Entity entity, LoadPlan.Purpose purpose) {
    return purpose != LoadPlan.Purpose.REPLAY || !entity.rules().schema().primaryKey().isEmpty();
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

  private <T> T inARun(Function<Run, T> loading) {
    return uninterrupted(() -> recorded(loading));
  }

  /** On a thread of its own, since an interrupt of the caller's would close the ledger's files. */
  private <T> T uninterrupted(Supplier<T> work) {
    try (Worker worker = new Worker("run", context.request().cancellation(), Optional.empty())) {
      return worker.call(work, unclaimed -> {});
    }
  }

  private <T> T recorded(Function<Run, T> loading) {
    try (Run run = new Run(context.forRun())) {
      try {
        return loading.apply(run);
      } finally {
        context.session().ended(run.records());
      }
    }
  }

  private SqlBinder binder(Optional<String> runId, MirrorTables tables) {
    return new SqlBinder(context.session(), context.options(), runId, tables);
  }
}
