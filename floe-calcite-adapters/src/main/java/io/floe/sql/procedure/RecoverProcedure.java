package io.floe.sql.procedure;

import io.floe.sql.parse.Signature;
import io.floe.sql.statement.Loads;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import io.floe.sql.system.RunTable;
import java.util.List;

/** {@code CALL floe.recover}: settles interrupted publications, and drops what dead runs left. */
final class RecoverProcedure implements Procedure {
  @Override
  public Signature signature() {
    return new Signature(
        "recover",
        "Finishes interrupted publications, drops leftover staging tables, and returns the runs that it settled.",
        List.of(),
        RunTable.of(List.of()).columns(),
        Signature.Effect.WRITES);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    arguments.texts();
    refuseDryRun(context);
    return new Loads(context).recover();
  }
}
