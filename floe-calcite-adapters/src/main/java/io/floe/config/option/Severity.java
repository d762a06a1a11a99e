package io.floe.config.option;

/** What a violation does to a load. */
public enum Severity {
  /** The row is loaded and the violation is counted. */
  WARN,
  /** The row is kept aside and the others are loaded. */
  REJECT,
  /** Nothing is loaded. */
  ABORT
}
