package io.floe.config;

/** What a load does to the rows that the target has. */
public enum WriteMode {
  APPEND,
  OVERWRITE,
  /** Replaces only the partitions that the load has rows for. */
  OVERWRITE_PARTITIONS,
  MERGE_SCD1,
  MERGE_SCD2;

  public boolean isOverwrite() {
    return this == OVERWRITE || this == OVERWRITE_PARTITIONS;
  }

  public boolean isMerge() {
    return this == MERGE_SCD1 || this == MERGE_SCD2;
  }
}
