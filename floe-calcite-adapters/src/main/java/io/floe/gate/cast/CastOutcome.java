package io.floe.gate.cast;

/** How a value took a cast. */
public enum CastOutcome {
  EXACT,
  /** One of the two allowed losses: digits of a second, or Float64 into Float32. */
  ROUNDED,
  FAILED,
  /** Failed, as a wall-clock time that its zone skips or repeats. */
  AMBIGUOUS;

  static CastOutcome exactIf(boolean fits) {
    return fits ? EXACT : FAILED;
  }

  /** Of a whole that has this part and then that one. */
  CastOutcome and(CastOutcome next) {
    return failed() || next == EXACT ? this : next;
  }

  boolean failed() {
    return this == FAILED || this == AMBIGUOUS;
  }
}
