package io.floe.sql.statement;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.floe.batch.Execution;
import io.floe.batch.Worker;
import io.floe.clickhouse.table.TargetTable;
import io.floe.config.Entity;
import io.floe.config.Sink;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.load.Recovery;
import io.floe.load.Run;
import io.floe.sql.bind.Insert;
import io.floe.sql.bind.InsertPlanner;
import io.floe.sql.bind.SqlBinder;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.parse.Command;
import io.floe.sql.system.RunTable;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the loads of one statement, as one run. */
public record Loads(StatementContext context) {
  public StatementResult insert(Command.Planned command) {
    List<List<@Nullable Object>> sets = context.request().sets();
    if (command.explain()) {
      return context.explanation(explain(planner -> planner.plan(command, sets)));
    }
    return inARun(
        (run, binder) -> {
          AtomicReference<Insert> lastTry = new AtomicReference<>();
          RunRecord record =
              run.load(
                  execution -> {
                    Insert insert = binder.plan(planner -> planner.plan(command, sets), execution);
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

  /** Returns their rows of {@code floe.runs}. */
  public ResultRows run(List<Entity> entities) {
    if (context.options().loadKey().isPresent()) {
      checkTargetsDiffer(entities);
    }
    return inARun(
        (run, binder) -> {
          run.load(entities, binder);
          return context.answer(RunTable.of(run.records()));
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

  public ResultRows explain(List<Entity> entities) {
    return context.explanation(
        entities.stream()
            .map(entity -> explain(planner -> planner.plan(entity)))
            .collect(joining()));
  }

  private String explain(Function<InsertPlanner, Insert> planning) {
    try (Execution execution = context.newExecution()) {
      return binder(Optional.empty()).plan(planning, execution).explain();
    }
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

  private <T> T inARun(BiFunction<Run, SqlBinder, T> loading) {
    return uninterrupted(() -> recorded(loading));
  }

  /** On a thread of its own, since an interrupt of the caller's would close the ledger's files. */
  private <T> T uninterrupted(Supplier<T> work) {
    try (Worker worker = new Worker("run", context.request().cancellation(), Optional.empty())) {
      return worker.call(work, unclaimed -> {});
    }
  }

  private <T> T recorded(BiFunction<Run, SqlBinder, T> loading) {
    try (Run run = new Run(context.forRun())) {
      try {
        return loading.apply(run, binder(Optional.of(run.id())));
      } finally {
        context.session().ended(run.records());
      }
    }
  }

  private SqlBinder binder(Optional<String> runId) {
    return new SqlBinder(context.session(), context.options(), runId);
  }
}
