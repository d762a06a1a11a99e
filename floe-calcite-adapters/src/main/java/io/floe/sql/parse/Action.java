package io.floe.sql.parse;

/** The kind of a statement that goes through the planner. */
public enum Action {
  QUERY,
  INSERT,
  OVERWRITE,
  /** CREATE TABLE AS. */
  CREATE,
  CALL;

  public boolean isInsert() {
    return this == INSERT || this == OVERWRITE || this == CREATE;
  }
}
