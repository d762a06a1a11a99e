package io.floe.sql.statement;

import com.google.common.collect.Streams;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.Session;
import io.floe.sql.parse.Action;
import io.floe.sql.parse.Command;
import io.floe.sql.parse.Signature;
import io.floe.sql.plan.Query;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.jspecify.annotations.Nullable;

/** Runs a statement's SELECT. */
public record Queries(StatementContext context) {
  public ResultRows select(Command.Planned command) {
    try (Cleanup owned = new Cleanup()) {
      Execution execution = owned.own(context.newExecution());
      return QueryPlanner.explained(
          execution,
          () -> {
            Query query =
                plan(command, command.explain() ? 0 : context.request().mostRows(), execution);
            if (command.explain()) {
              return context.explanation(RelOptUtil.toString(query.root()));
            }
            QueryPlan plan = query.plan();
            List<Column> columns = named(plan.columns(), query);
            return new ResultRows(
                columns, plan.open(execution), execution, context.request().timeout(), owned);
          });
    }
  }

  /** As {@link Session#describe}. */
  public Optional<List<Column>> describe(Command.Planned command) {
    if (command.explain()) {
      try (ResultRows plan = context.explanation("")) {
        return Optional.of(plan.columns());
      }
    }
    if (command.action() != Action.QUERY) {
      return command.procedure().map(Signature::results).filter(columns -> !columns.isEmpty());
    }
    boolean isBound = context.request().parameters().size() == command.parameterCount();
    try (Execution execution = context.newExecution()) {
      Query query =
          QueryPlanner.explained(
              execution,
              () ->
                  planner(execution)
                      .analyse(
                          isBound ? command.bind(context.request().parameters()) : command.tree()));
      return Optional.of(named(SqlTypes.columnsOf(query.root().getRowType()), query));
    } catch (FloeException e) {
      // Such as SELECT ?, whose type only a value can give.
      if (!isBound && e.code() == ErrorCode.INVALID_STATEMENT) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The values of a CALL's arguments. */
  public List<@Nullable Object> arguments(Command.Planned call) {
    @Nullable Object[] row =
        context.executing(execution -> plan(call, 0, execution).plan().readAll(execution).get(0));
    return Arrays.asList(row).subList(1, row.length);
  }

  private Query plan(Command.Planned command, long mostRows, Execution execution) {
    QueryPlanner planner = planner(execution);
    return planner.optimize(
        planner.analyse(command.bind(context.request().parameters())).limit(mostRows));
  }

  private QueryPlanner planner(Execution execution) {
    return new QueryPlanner(context.catalog(execution), context.options().pushdown());
  }

  private static List<Column> named(List<Column> columns, Query query) {
    return Streams.zip(columns.stream(), query.names().stream(), Column::named).toList();
  }
}
