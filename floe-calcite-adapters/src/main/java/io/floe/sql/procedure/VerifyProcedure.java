package io.floe.sql.procedure;

import com.google.common.collect.Lists;
import io.floe.sql.parse.Signature;
import io.floe.sql.relation.RowsRelation;
import io.floe.sql.statement.EntityChoice;
import io.floe.sql.statement.EntityLoads;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.List;

/**
 * {@code CALL floe.verify}: compares sources with their targets. It counts as writing, since their
 * rows go into staging tables.
 */
final class VerifyProcedure implements Procedure {
  private static final List<Column> COLUMNS =
      List.of(
          Column.text("entity"),
          new Column("ok", ColumnType.BOOLEAN, false),
          Column.count("source_rows"),
          Column.count("rejected"),
          Column.count("missing"),
          Column.count("extra"),
          Column.count("different"));

  @Override
  public Signature signature() {
    return new Signature(
        "verify",
        "Compares the sources of entities and mirrors with their targets, value by value.",
        List.of(Column.text("entity")),
        COLUMNS,
        Signature.Effect.WRITES);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    return context.answer(
        RowsRelation.of(
            COLUMNS,
            Lists.transform(
                new EntityLoads(context).verify(EntityChoice.of(arguments.values(), context)),
                result ->
                    new Object[] {
                      result.entity(),
                      result.isOk(),
                      result.sourceRows(),
                      result.rejected(),
                      result.missing(),
                      result.extra(),
                      result.different()
                    })));
  }
}
