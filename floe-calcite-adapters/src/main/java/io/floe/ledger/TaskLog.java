package io.floe.ledger;

/** Stores the rejects of one attempt at a task. They count only once its load has adopted them. */
public interface TaskLog extends RejectWriter {
  /** Stores the last ones, and returns what {@link EntityLog#adopt} takes. */
  String handOver();
}
