package io.floe.sql.procedure;

import io.floe.sql.parse.Signature;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import io.floe.type.Column;
import java.util.List;

/** {@code CALL floe.native_execute}: sends a statement to ClickHouse as it is. */
final class NativeExecuteProcedure implements Procedure {
  @Override
  public Signature signature() {
    return new Signature(
        "native_execute",
        "Runs a statement in a ClickHouse connection's own SQL, past the gate.",
        List.of(Column.text("connection"), Column.text("sql")),
        List.of(),
        Signature.Effect.WRITES);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    List<String> texts = arguments.texts("<connection>", "<its own SQL>");
    refuseDryRun(context);
    return context.executing(
        execution -> {
          context.catalog(execution).connection(texts.get(0)).execute(texts.get(1));
          return StatementResult.Count.of(0);
        });
  }
}
