package io.floe.config.sync;

/** How a target's columns may follow those of its query. */
public enum Evolution {
  STRICT,
  ADD_COLUMNS,
  WIDEN
}
