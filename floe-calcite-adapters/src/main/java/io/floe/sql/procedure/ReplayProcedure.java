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
 * {@code CALL floe.replay}: reads the rows of outstanding rejects again, and loads those that now
 * pass.
 */
final class ReplayProcedure implements Procedure {
  @Override
  public Signature signature() {
    return new Signature(
        "replay",
        "Reads the outstanding rejects of entities again from their sources, and loads those that now pass.",
        List.of(Column.text("entity")),
        RunTable.of(List.of()).columns(),
        Signature.Effect.LOADS);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    return new EntityLoads(context)
        .run(EntityChoice.of(arguments.values(), context), LoadPlan.Purpose.REPLAY);
  }
}
