package io.floe.ledger;

import java.util.function.Predicate;

/** Changes the outstanding rejects of entities whose tables' turns the caller has. */
public interface OutstandingLog extends OutstandingRejects {
  /**
   * Adds the rejects that the run has flushed so far. It returns once they would survive a loss of
   * power.
   */
  Part add(RunRecord run, TargetId target);

  /** Keeps those that pass the test, which sees each once and in order. */
  void retain(Part part, Predicate<StoredReject> stays);

  void remove(Part part);
}
