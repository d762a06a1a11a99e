package io.floe.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.floe.batch.Execution;
import io.floe.clickhouse.UsedTokens;
import io.floe.config.Entity;
import io.floe.config.Sink;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.load.Load;
import io.floe.load.Recorder;
import io.floe.run.Run;
import io.floe.run.RunRecord;
import io.floe.run.Status;
import io.floe.sql.catalog.Estate;
import io.floe.sql.catalog.RunTable;
import io.floe.sql.insert.Insert;
import io.floe.sql.insert.InsertPlanner;
import io.floe.sql.parse.Command;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs the loads of one statement, as one run.
 *
 * @param ended is told the run's records, however it ends
 */
record Loads(Scope scope, UsedTokens tokens, Consumer<List<RunRecord>> ended) {
  Outcome insert(Command.Planned command) {
    Function<InsertPlanner, Insert> planning =
        planner -> planner.plan(command, scope.request().sets());
    if (command.explain()) {
      return scope.explanation(explain(planning));
    }
    return within(
        run -> {
          try (Execution execution = scope.newExecution()) {
            Insert insert;
            try {
              insert = plan(planning, execution, Optional.of(run.id()));
            } catch (FloeException e) {
              // A mistake in the statement is no run, but a night's load that found a database down
              // is.
              throw e.code().isOfAConnection()
                  ? Recorder.unplanned(
                      run,
                      InsertPlanner.subjectOf(command, scope.estate().config(), scope.options()),
                      e,
                      scope.request().warnings())
                  : e;
            }
            boolean skipped = load(insert, run, execution).progress().status() == Status.SKIPPED;
            return new Outcome.Count(
                skipped
                    ? Collections.nCopies(scope.request().sets().size(), 0L)
                    : insert.counts().accepted());
          }
        });
  }

  /** Tries each entity, and only then throws if any did not load. */
  Rows run(List<Entity> entities, boolean explain) {
    if (explain) {
      return scope.explanation(
          entities.stream()
              .map(entity -> explain(planner -> planner.plan(entity)))
              .collect(joining()));
    }
    if (scope.options().loadKey().isPresent()) {
      checkTargetsDiffer(entities);
    }
    return within(
        run -> {
          List<FloeException> failures = new ArrayList<>();
          for (Entity entity : entities) {
            try {
              load(entity, run);
            } catch (FloeException e) {
              if (scope.request().cancellation().isCancelled()) {
                throw e;
              }
              failures.add(e);
            }
          }
          if (!failures.isEmpty()) {
            throw worst(failures, run.records());
          }
          return scope.answer(RunTable.of(run.records()));
        });
  }

  /** A load key is used up for a table, so the second entity of one would be skipped. */
  private void checkTargetsDiffer(List<Entity> entities) {
    Map<Map.Entry<Estate.Place, String>, Entity> byTarget = new HashMap<>();
    for (Entity entity : entities) {
      Sink.Table sink = entity.sink().accepted();
      Optional<Entity> other =
          scope
              .estate()
              .placeOf(sink)
              .map(
                  place -> byTarget.put(Map.entry(place, Ascii.toLowerCase(sink.table())), entity));
      if (other.isPresent()) {
        throw new FloeException(
            ErrorCode.BAD_OPTION,
            "The entities %s and %s load one table, and floe.load_key allows it one load"
                .formatted(other.get().name(), entity.name()),
            "Run each by itself, with a key of its own");
      }
    }
  }

  private void load(Entity entity, Run run) {
    try (Execution execution = scope.newExecution()) {
      Insert insert;
      try {
        insert = plan(planner -> planner.plan(entity), execution, Optional.of(run.id()));
      } catch (FloeException e) {
        throw Recorder.unplanned(
            run, InsertPlanner.subjectOf(entity, scope.options()), e, scope.request().warnings());
      }
      load(insert, run, execution);
    }
  }

  private RunRecord load(Insert insert, Run run, Execution execution) {
    Load.Host host =
        new Load.Host(
            scope.request().cancellation(),
            tokens,
            scope.request().warnings(),
            insert.counts()::reject);
    return new Load(insert.load(), run, host, execution).run(() -> insert.source().open(execution));
  }

  private Insert plan(
      Function<InsertPlanner, Insert> planning, Execution execution, Optional<String> runId) {
    return Scope.explained(
        execution,
        () ->
            planning.apply(
                new InsertPlanner(
                    scope.estate(),
                    scope.catalog(execution, runId),
                    scope.options(),
                    execution.cancellation())));
  }

  private String explain(Function<InsertPlanner, Insert> planning) {
    try (Execution execution = scope.newExecution()) {
      return plan(planning, execution, Optional.empty()).explain();
    }
  }

  private <T> T within(Function<Run, T> loading) {
    Run run = new Run(scope.estate().store(), scope.estate().config(), scope.options().runId());
    try {
      return loading.apply(run);
    } finally {
      ended.accept(run.records());
      // An interrupt would close the files that the summary is written to.
      boolean interrupted = Thread.interrupted();
      try {
        run.close();
      } catch (FloeException e) {
        scope
            .request()
            .warnings()
            .accept(
                ErrorCode.CLEANUP_FAILED.warning(
                    "The run's summary was not written. " + e.problem()));
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** As in Floe, a failure outranks an abort. */
  private static FloeException worst(List<FloeException> failures, List<RunRecord> records) {
    FloeException worst =
        failures.stream()
            .filter(failure -> failure.code() != ErrorCode.LOAD_ABORTED)
            .findFirst()
            .orElse(failures.get(0));
    return records.size() < 2
        ? worst
        : worst.after(
            "%s of %s entities did not load, and floe.last_run has each one's error: %s"
                .formatted(
                    failures.size(),
                    records.size(),
                    records.stream()
                        .filter(record -> record.progress().status().isFailure())
                        .map(record -> record.entity() + " " + record.progress().status())
                        .collect(joining(", "))));
  }
}
