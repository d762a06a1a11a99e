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

/** {@code CALL floe.run}: loads entities from their own queries, and mirrors. */
final class RunProcedure implements Procedure {
  @Override
  public Signature signature() {
    return new Signature(
        "run",
        "Loads entities and mirrors. It takes any number of names; with none, all that have a query.",
        List.of(Column.text("entity")),
        RunTable.of(List.of()).columns(),
        Signature.Effect.LOADS);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    return new EntityLoads(context)
        .run(EntityChoice.of(arguments.values(), context), LoadPlan.Purpose.RUN);
  }

  @Override
  public StatementResult explain(Arguments arguments, StatementContext context) {
    return new EntityLoads(context).explain(EntityChoice.of(arguments.values(), context));
  }
}
