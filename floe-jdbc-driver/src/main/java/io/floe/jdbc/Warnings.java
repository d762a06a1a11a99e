package io.floe.jdbc;

import java.sql.SQLWarning;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The chain of warnings of a connection or a statement. */
final class Warnings implements Consumer<SQLWarning> {
  private @Nullable SQLWarning first;

  @Override
  public synchronized void accept(SQLWarning warning) {
    // sqlline prints a warning's stack trace, which says nothing here.
    warning.setStackTrace(new StackTraceElement[0]);
    if (first == null) {
      first = warning;
    } else {
      first.setNextWarning(warning);
    }
  }

  synchronized @Nullable SQLWarning first() {
    return first;
  }

  synchronized void clear() {
    first = null;
  }
}
