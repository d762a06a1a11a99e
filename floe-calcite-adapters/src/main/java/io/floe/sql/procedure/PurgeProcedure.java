package io.floe.sql.procedure;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.parse.Signature;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.TemporalText;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code CALL floe.purge}: removes old runs from the ledger. */
final class PurgeProcedure implements Procedure {
  @Override
  public Signature signature() {
    return new Signature(
        "purge",
        "Removes the runs that finished before a time, and counts them.",
        List.of(new Column("before", ColumnType.timestamp(9), false)),
        List.of(),
        Signature.Effect.WRITES);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    return StatementResult.Count.of(
        context.ledger().purge(moment(arguments.values()), context.request().cancellation()));
  }

  private static Instant moment(List<@Nullable Object> arguments) {
    Cell cell = new Cell();
    cell.setText(arguments.size() == 1 ? String.valueOf(arguments.get(0)) : "");
    if (!TemporalText.parse(cell)) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "floe.purge takes one timestamp",
          "Write CALL floe.purge(CURRENT_TIMESTAMP - INTERVAL '30' DAY), or a time in UTC such as"
              + " '2024-01-31 10:00:00'");
    }
    return cell.timestamp().toInstant(ZoneOffset.UTC);
  }
}
