package io.floe.sql.statement;

import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.option.Options;
import io.floe.ledger.Ledger;
import io.floe.load.RunContext;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.sql.system.SystemNamespace;
import io.floe.type.Column;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The session, the options and the caller's request under which one statement runs.
 *
 * @param options the session's, under the statement's own
 */
public record StatementContext(SessionState session, Options options, StatementRequest request) {
  public RunContext forRun() {
    return new RunContext(
        session.config(),
        ledger(),
        session.tokens(),
        options,
        request.cancellation(),
        request.warnings());
  }

  public Ledger ledger() {
    return session.ledger(request.cancellation());
  }

  Execution newExecution() {
    return forRun().newExecution();
  }

  /** Runs a step in an execution of its own, and puts any failure into the driver's terms. */
  public <T> T executing(Function<Execution, T> step) {
    try (Execution execution = newExecution()) {
      return QueryPlanner.explained(execution, () -> step.apply(execution));
    }
  }

  public Catalog catalog(Execution execution) {
    return SystemNamespace.catalog(session, options, Optional.empty(), execution);
  }

  /** A result that is complete already, so that no late cancel can hide it. */
  public ResultRows answer(Relation rows) {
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
}
