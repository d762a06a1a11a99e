package io.floe.ledger;

import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import java.util.List;

/** Stores the rows that have broken a rule. One thread uses it at a time. */
public interface RejectWriter {
  void reject(RejectedRow row);

  /** Keeps the errors of a row that was loaded under {@code warn}, without its values. */
  void warn(long index, List<Violation> errors);
}
