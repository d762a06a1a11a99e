package io.floe.ledger;

import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import java.util.List;

/** Writes one entity's record, report and rejects. One thread uses it at a time. */
public interface EntityLog extends AutoCloseable {
  void reject(RejectedRow row);

  /** Keeps the errors of a row that was loaded under {@code warn}, without its values. */
  void warn(long index, List<Violation> errors);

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
