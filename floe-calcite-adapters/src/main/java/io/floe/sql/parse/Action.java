package io.floe.sql.parse;

/** What a planned statement does. */
public enum Action {
  QUERY,
  INSERT,
  OVERWRITE,
  CALL;

  public boolean isInsert() {
    return this == INSERT || this == OVERWRITE;
  }
}
