package io.floe.sql.procedure;

import io.floe.sql.parse.Signature;
import io.floe.sql.procedure.draft.Draft;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import io.floe.type.Column;
import java.util.List;

/** {@code CALL floe.draft_contract}: returns a {@link Draft}. */
final class DraftProcedure implements Procedure {
  @Override
  public Signature signature() {
    return new Signature(
        "draft_contract",
        "Proposes an entity and a CREATE TABLE for a source's table.",
        List.of(Column.text("source"), Column.text("target")),
        Draft.COLUMNS,
        Signature.Effect.READS);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    List<String> names = arguments.texts("<source>.<table>", "<ClickHouse connection>.<table>");
    return context.answer(
        context.executing(
            execution ->
                Draft.of(
                    names.get(0), names.get(1), context.session(), context.catalog(execution))));
  }
}
