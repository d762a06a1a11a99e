package io.floe.config.option;

/** How a load's rows get into the target. */
public enum PublishMode {
  AUTO,
  /** Through a temporary copy of the table, all at once. */
  STAGED,
  /** Batch by batch, from a local spool. */
  DIRECT
}
