package io.floe.sql.bind;

import io.floe.batch.Execution;
import io.floe.config.Entity;
import io.floe.config.option.Options;
import io.floe.load.plan.Binder;
import io.floe.load.plan.LoadPlan;
import io.floe.mirror.MirrorTables;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.system.SystemNamespace;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Binds entities and INSERT statements with Calcite.
 *
 * @param options the session's and the statement's
 * @param runId of the run that the plans are for, whose own records they must not read
 * @param mirrored the tables of the entities that a mirror has made
 */
public record SqlBinder(
    SessionState session, Options options, Optional<String> runId, MirrorTables mirrored)
    implements Binder {
  @Override
  public LoadPlan bind(
      Entity entity, LoadPlan.Purpose purpose, Set<String> wideDates, Execution execution) {
    return plan(planner -> planner.plan(entity, purpose), wideDates, execution).load();
  }

  public Insert plan(
      Function<InsertPlanner, Insert> planning, Set<String> wideDates, Execution execution) {
    InsertPlanner planner =
        new InsertPlanner(
            session,
            SystemNamespace.catalog(session, options, runId, execution),
            options,
            mirrored,
            wideDates);
    return QueryPlanner.explained(execution, () -> planning.apply(planner));
  }
}
