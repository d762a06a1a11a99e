package io.floe.gate.cast;

/** Whether a cast kept a value exactly, rounded it or failed. */
public enum CastOutcome {
  EXACT,
  /** One of the two allowed losses: digits of a second, or Float64 into Float32. */
  ROUNDED,
  /** Clamped or set to NULL, as {@code out_of_range} asks. */
  OUT_OF_RANGE,
  FAILED,
  /** Failed, as a wall-clock time that its zone skips or repeats. */
  AMBIGUOUS,
  /** Failed, in a row for which a filter could not be computed. */
  UNDECIDED;

  static CastOutcome exactIf(boolean fits) {
    return fits ? EXACT : FAILED;
  }

  /** The combined outcome of this cast and the next: the first failure, else any rounding. */
  CastOutcome and(CastOutcome next) {
    return failed() || next == EXACT ? this : next;
  }

  boolean failed() {
    return this != EXACT && this != ROUNDED && this != OUT_OF_RANGE;
  }
}
