package io.floe.sql.statement;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.floe.batch.Execution;
import io.floe.clickhouse.publish.UsedTokens;
import io.floe.config.Entity;
import io.floe.config.Sink;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.file.Run;
import io.floe.ledger.file.RunRecord;
import io.floe.ledger.file.RunStatus;
import io.floe.load.Load;
import io.floe.load.RunRecorder;
import io.floe.sql.bind.Insert;
import io.floe.sql.bind.InsertPlanner;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.parse.Command;
import io.floe.sql.system.RunTable;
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
public record Loads(StatementContext context, UsedTokens tokens, Consumer<List<RunRecord>> ended) {
  public StatementResult insert(Command.Planned command) {
    Function<InsertPlanner, Insert> planning =
        planner -> planner.plan(command, context.request().sets());
    if (command.explain()) {
      return context.explanation(explain(planning));
    }
    return within(
        run -> {
          try (Execution execution = context.newExecution()) {
            Insert insert;
            try {
              insert = plan(planning, execution, Optional.of(run.id()));
            } catch (FloeException e) {
              // A mistake in the statement is no run, but a night's load that found a database down
              // is.
              throw e.code().isOfAConnection()
                  ? RunRecorder.unplanned(
                      run,
                      InsertPlanner.identityOf(
                          command, context.session().config(), context.options()),
                      e,
                      context.request().warnings())
                  : e;
            }
            boolean skipped = load(insert, run, execution).progress().status() == RunStatus.SKIPPED;
            return new StatementResult.Count(
                skipped
                    ? Collections.nCopies(context.request().sets().size(), 0L)
                    : insert.counts().accepted());
          }
        });
  }

  /** Tries each entity, and only then throws if any did not load. */
  ResultRows run(List<Entity> entities, boolean explain) {
    if (explain) {
      return context.explanation(
          entities.stream()
              .map(entity -> explain(planner -> planner.plan(entity)))
              .collect(joining()));
    }
    if (context.options().loadKey().isPresent()) {
      checkTargetsDiffer(entities);
    }
    return within(
        run -> {
          List<FloeException> failures = new ArrayList<>();
          for (Entity entity : entities) {
            try {
              load(entity, run);
            } catch (FloeException e) {
              if (context.request().cancellation().isCancelled()) {
                throw e;
              }
              failures.add(e);
            }
          }
          if (!failures.isEmpty()) {
            throw worst(failures, run.records());
          }
          return context.answer(RunTable.of(run.records()));
        });
  }

  /** A load key is used up for a table, so the second entity of one would be skipped. */
  private void checkTargetsDiffer(List<Entity> entities) {
    Map<Map.Entry<SessionState.Place, String>, Entity> byTarget = new HashMap<>();
    for (Entity entity : entities) {
      Sink.Table sink = entity.sink().accepted();
      Optional<Entity> other =
          context
              .session()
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
    try (Execution execution = context.newExecution()) {
      Insert insert;
      try {
        insert = plan(planner -> planner.plan(entity), execution, Optional.of(run.id()));
      } catch (FloeException e) {
        throw RunRecorder.unplanned(
            run,
            InsertPlanner.identityOf(entity, context.options()),
            e,
            context.request().warnings());
      }
      load(insert, run, execution);
    }
  }

  private RunRecord load(Insert insert, Run run, Execution execution) {
    Load.Host host =
        new Load.Host(
            context.request().cancellation(),
            tokens,
            context.request().warnings(),
            insert.counts()::reject);
    return new Load(insert.load(), run, host, execution).run(() -> insert.source().open(execution));
  }

  private Insert plan(
      Function<InsertPlanner, Insert> planning, Execution execution, Optional<String> runId) {
    return StatementContext.explained(
        execution,
        () ->
            planning.apply(
                new InsertPlanner(
                    context.session(),
                    context.catalog(execution, runId),
                    context.options(),
                    execution.cancellation())));
  }

  private String explain(Function<InsertPlanner, Insert> planning) {
    try (Execution execution = context.newExecution()) {
      return plan(planning, execution, Optional.empty()).explain();
    }
  }

  private <T> T within(Function<Run, T> loading) {
    Run run =
        new Run(context.session().store(), context.session().config(), context.options().runId());
    try {
      return loading.apply(run);
    } finally {
      ended.accept(run.records());
      // An interrupt would close the files that the summary is written to.
      boolean interrupted = Thread.interrupted();
      try {
        run.close();
      } catch (FloeException e) {
        context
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
