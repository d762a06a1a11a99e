package io.floe.clickhouse.staging;

/** Remembers a load's staging tables, so that a later load can drop them if this one dies. */
public interface StagingLog {
  /** For a task, whose tables are found by their models' notes. */
  StagingLog NONE =
      new StagingLog() {
        @Override
        public void note(StagingRecord table) {}

        @Override
        public void keep() {}
      };

  /** Comes before the table is made. */
  void note(StagingRecord table);

  /** Comes once the table is dropped. */
  default void forget(StagingRecord table) {}

  /** Has a later load look for the tables even if this one ends in order. */
  void keep();
}
