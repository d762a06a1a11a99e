package io.floe.sql.parse;

/** What a planned statement does. */
public enum Action {
  QUERY(true, false),
  INSERT(false, true),
  OVERWRITE(false, true),
  /** {@code CALL floe.run}. */
  RUN(true, true),
  /** {@code CALL floe.purge}. */
  PURGE(false, true),
  /** {@code CALL floe.native_execute}. */
  NATIVE_EXECUTE(false, true),
  /** {@code CALL floe.refresh}. */
  REFRESH(false, false),
  /** {@code CALL floe.diagnose}. */
  DIAGNOSE(true, false),
  /** {@code CALL floe.draft_contract}. */
  DRAFT_CONTRACT(true, false);

  final boolean returnsRows;
  final boolean writes;

  Action(boolean returnsRows, boolean writes) {
    this.returnsRows = returnsRows;
    this.writes = writes;
  }

  public boolean isInsert() {
    return this == INSERT || this == OVERWRITE;
  }

  public boolean loads() {
    return isInsert() || this == RUN;
  }
}
