package io.floe.source;

/**
 * How far a database treats a column's values as standard SQL does. Each level includes those
 * before it.
 */
public enum PushdownSupport {
  /** Not even a test for NULL: a PostgreSQL row of NULLs is NULL, and is read as a text. */
  NOTHING,
  NULL_TEST,
  /** An equality, or a range of timestamps, finds every such value, and perhaps others. */
  CANDIDATES,
  /** Comparisons with a constant. */
  FILTER,
  ORDER,
  /** Comparisons with other columns, and groups. */
  KEY;

  public boolean includes(PushdownSupport level) {
    return compareTo(level) >= 0;
  }
}
