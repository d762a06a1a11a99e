package io.floe.sql.statement;

import java.util.List;

/** The result of a statement: rows, or update counts. */
public sealed interface StatementResult permits StatementResult.Count, ResultRows {
  /** The accepted rows of a load, or 0, for each set of parameters. */
  record Count(List<Long> rows) implements StatementResult {
    public static Count of(long rows) {
      return new Count(List.of(rows));
    }
  }
}
