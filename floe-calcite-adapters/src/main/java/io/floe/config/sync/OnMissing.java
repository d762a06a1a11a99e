package io.floe.config.sync;

/** What a merge does with a key that the target has and the source no longer does. */
public enum OnMissing {
  KEEP,
  DELETE,
  MARK
}
