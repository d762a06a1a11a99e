package io.floe.sql;

/** What a statement gave. */
public sealed interface Outcome permits Outcome.Count, Rows {
  /** The accepted rows of a load, or 0. */
  record Count(long rows) implements Outcome {}
}
