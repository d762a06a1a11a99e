package io.floe.sql.procedure;

import io.floe.load.plan.LoadPlan;
import io.floe.sql.parse.Signature;
import io.floe.sql.statement.EntityChoice;
import io.floe.sql.statement.EntityLoads;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import io.floe.sql.system.RunTable;
import io.floe.type.Column;
import java.util.List;

/**
 * {@code CALL floe.run} and {@code CALL floe.replay}: load entities from their own queries, and
 * mirrors.
 */
record RunProcedure(String name, String description, LoadPlan.Purpose purpose)
    implements Procedure {
  static final Procedure RUN =
      new RunProcedure(
          "run",
          "Loads entities and mirrors. It takes any number of names; with none, all that have a query.",
          LoadPlan.Purpose.RUN);
  static final Procedure REPLAY =
      new RunProcedure(
          "replay",
          "Reads the outstanding rejects of entities again from their sources, and loads those that now pass.",
          LoadPlan.Purpose.REPLAY);

  @Override
  public Signature signature() {
    return new Signature(
        name,
        description,
        List.of(Column.text("entity")),
        RunTable.of(List.of()).columns(),
        Signature.Effect.LOADS);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    return new EntityLoads(context).run(EntityChoice.of(arguments.values(), context), purpose);
  }

  @Override
  public StatementResult explain(Arguments arguments, StatementContext context) {
    return purpose == LoadPlan.Purpose.RUN
        ? new EntityLoads(context).explain(EntityChoice.of(arguments.values(), context))
        : Procedure.super.explain(arguments, context);
  }
}
