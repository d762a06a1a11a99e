package io.floe.sql.procedure;

import io.floe.sql.catalog.Database;
import io.floe.sql.parse.Signature;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import java.util.List;

/** {@code CALL floe.refresh}: forgets what the session has learnt of its databases. */
final class RefreshProcedure implements Procedure {
  @Override
  public Signature signature() {
    return new Signature(
        "refresh", "Forgets cached metadata.", List.of(), List.of(), Signature.Effect.READS);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    arguments.texts();
    context.session().databases().forEach(Database::refresh);
    return StatementResult.Count.of(0);
  }
}
