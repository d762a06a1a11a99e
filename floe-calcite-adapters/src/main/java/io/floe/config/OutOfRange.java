package io.floe.config;

/** What becomes of a real date or timestamp that its target column cannot hold. */
public enum OutOfRange {
  REJECT,
  CLAMP,
  SET_NULL
}
