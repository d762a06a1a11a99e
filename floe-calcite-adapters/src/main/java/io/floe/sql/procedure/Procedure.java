package io.floe.sql.procedure;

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
}
