package io.floe.sql.procedure;

import io.floe.sql.parse.Signature;
import io.floe.sql.procedure.diagnose.Diagnosis;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import java.util.List;

/** {@code CALL floe.diagnose}: returns a {@link Diagnosis}. */
final class DiagnoseProcedure implements Procedure {
  @Override
  public Signature signature() {
    return new Signature(
        "diagnose",
        "Tries every connection and entity, and says what to mend.",
        List.of(),
        Diagnosis.COLUMNS,
        Signature.Effect.READS);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    arguments.texts();
    return context.answer(
        context.executing(
            execution -> Diagnosis.of(context.session(), context.options(), execution)));
  }
}
