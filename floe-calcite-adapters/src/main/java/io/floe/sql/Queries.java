package io.floe.sql;

import com.google.common.collect.Streams;
import io.floe.batch.Cleanup;
import io.floe.batch.Column;
import io.floe.batch.Execution;
import io.floe.sql.catalog.Plan;
import io.floe.sql.parse.Command;
import io.floe.sql.plan.Query;
import io.floe.sql.plan.QueryPlanner;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.jspecify.annotations.Nullable;

/** Runs a statement's SELECT. */
record Queries(Scope scope) {
  Rows select(Command.Planned command) {
    try (Cleanup owned = new Cleanup()) {
      Execution execution = owned.own(scope.newExecution());
      return Scope.explained(
          execution,
          () -> {
            Query query =
                plan(command, command.explain() ? 0 : scope.request().mostRows(), execution);
            if (command.explain()) {
              return scope.explanation(RelOptUtil.toString(query.root()));
            }
            Plan plan = query.plan();
            List<Column> columns =
                Streams.zip(plan.columns().stream(), query.names().stream(), Column::named)
                    .toList();
            return new Rows(
                columns, plan.open(execution), execution, scope.request().timeout(), owned);
          });
    }
  }

  /** The values of a CALL's arguments. */
  List<@Nullable Object> arguments(Command.Planned call) {
    try (Execution execution = scope.newExecution()) {
      @Nullable Object[] row =
          Scope.explained(
              execution, () -> plan(call, 0, execution).plan().readAll(execution).get(0));
      return Arrays.asList(row).subList(1, row.length);
    }
  }

  private Query plan(Command.Planned command, long mostRows, Execution execution) {
    QueryPlanner planner =
        new QueryPlanner(scope.catalog(execution, Optional.empty()), scope.options().pushdown());
    return planner.optimize(
        planner.analyse(command.bind(scope.request().parameters())).limit(mostRows));
  }
}
