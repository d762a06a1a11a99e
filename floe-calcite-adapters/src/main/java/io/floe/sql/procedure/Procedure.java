package io.floe.sql.procedure;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.parse.Signature;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;

/** A procedure of the schema {@code floe}. {@link Procedures} lists them. */
interface Procedure {
  Signature signature();

  StatementResult call(Arguments arguments, StatementContext context);

  default StatementResult explain(Arguments arguments, StatementContext context) {
    throw FloeException.unsupported("EXPLAIN of this procedure", "Only floe.run has a plan");
  }

  /** For one that has no dry run. */
  default void refuseDryRun(StatementContext context) {
    if (context.options().dryRun()) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "floe." + signature().name() + " has no dry run, and floe.dry_run is on",
          "RESET floe.dry_run to run it");
    }
  }
}
