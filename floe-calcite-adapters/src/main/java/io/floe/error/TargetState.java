package io.floe.error;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a run did to its target. */
public enum TargetState {
  UNTOUCHED,
  PUBLISHED,
  /** Some of the publication has taken effect, and the rest has not, or is not confirmed. */
  PARTIAL,
  /** A request that changes the target may have been sent, and its outcome is not known. */
  UNKNOWN;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
