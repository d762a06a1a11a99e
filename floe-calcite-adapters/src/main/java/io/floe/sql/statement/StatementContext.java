package io.floe.sql.statement;

import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.option.Options;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.sql.system.SystemNamespace;
import io.floe.type.Column;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What one statement runs in.
 *
 * @param options the session's, under the statement's own
 */
public record StatementContext(SessionState session, Options options, StatementRequest request) {
  /** Its failure cancels neither the statement nor a sibling. */
  Execution newExecution() {
    return new Execution(
        request.cancellation().child(),
        options.memoryLimit(),
        options.batchRows(),
        request.warnings());
  }

  /** Runs a step in an execution of its own, as {@link #explained}. */
  <T> T executing(Function<Execution, T> step) {
    try (Execution execution = newExecution()) {
      return explained(execution, () -> step.apply(execution));
    }
  }

  Catalog catalog(Execution execution, Optional<String> ownRun) {
    return new SystemNamespace(session, options, ownRun).catalog(execution);
  }

  /** A result that is complete already, so that no late cancel can hide it. */
  ResultRows answer(Relation rows) {
    try (Cleanup owned = new Cleanup()) {
      Execution execution =
          owned.own(new Execution(new Cancellation(), options.memoryLimit(), options.batchRows()));
      return new ResultRows(rows.columns(), rows.open(execution), execution, Duration.ZERO, owned);
    }
  }

  ResultRows explanation(String plan) {
    return answer(
        RowsRelation.of(
            List.of(Column.text("PLAN")),
            Lists.transform(
                session.config().redactor().redact(plan).lines().toList(),
                line -> new Object[] {line})));
  }

  /** Runs a step, and puts any failure into the driver's terms. */
  static <T> T explained(Execution execution, Supplier<T> step) {
    try {
      return step.get();
    } catch (StackOverflowError e) {
      throw CommandParser.tooDeep();
    } catch (RuntimeException | Error e) {
      throw execution.explain(e);
    }
  }
}
