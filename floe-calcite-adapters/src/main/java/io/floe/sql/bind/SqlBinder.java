package io.floe.sql.bind;

import io.floe.batch.Execution;
import io.floe.config.Entity;
import io.floe.config.option.Options;
import io.floe.load.Binder;
import io.floe.load.LoadPlan;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.system.SystemNamespace;
import java.util.Optional;
import java.util.function.Function;

/**
 * Binds entities and INSERT statements with Calcite.
 *
 * @param options the session's and the statement's
 * @param runId of the run that the plans are for, whose own records they must not read
 */
public record SqlBinder(SessionState session, Options options, Optional<String> runId)
    implements Binder {
  @Override
  public LoadPlan bind(Entity entity, Execution execution) {
    return plan(planner -> planner.plan(entity), execution).load();
  }

  public Insert plan(Function<InsertPlanner, Insert> planning, Execution execution) {
    Catalog catalog = SystemNamespace.catalog(session, options, runId, execution);
    InsertPlanner planner = new InsertPlanner(session, catalog, options, execution.cancellation());
    return QueryPlanner.explained(execution, () -> planning.apply(planner));
  }
}
