package io.floe.config;

/** What a load does to the rows that the target has. */
public enum WriteMode {
  APPEND,
  OVERWRITE,
  MERGE_SCD1,
  MERGE_SCD2;

  public boolean isMerge() {
    return this == MERGE_SCD1 || this == MERGE_SCD2;
  }
}
