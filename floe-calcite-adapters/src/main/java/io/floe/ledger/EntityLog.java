package io.floe.ledger;

/** Writes one entity's record, report and rejects. One thread uses it at a time. */
public interface EntityLog extends RejectWriter, AutoCloseable {
  /** What {@link Ledger#taskLog} takes. */
  default String placeForTasks() {
    throw new IllegalStateException("only a ledger in ClickHouse takes the rejects of tasks");
  }

  /** Adds the rows of one attempt at a task. */
  default void adopt(String handedOver) {
    throw new IllegalStateException("only a ledger in ClickHouse takes the rejects of tasks");
  }

  /** Removes the rejected and the warned rows, for a load that starts again. */
  void discardRows();

  /** Lets others read every reject so far. */
  void flush();

  RejectReader rejectedRows();

  RejectReader warnedRows();

  /** Stores the record, after every reject so far. A durable one survives a loss of power. */
  void write(RunRecord record, boolean durable);

  /** The same for a running load's counts. It is skipped while another program holds the record. */
  void writeProgress(RunRecord record);

  void write(Report report);

  @Override
  void close();
}
