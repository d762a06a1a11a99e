package io.floe.error;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a run did to its target. */
public enum TargetState {
  UNTOUCHED,
  PUBLISHED,
  /** The target has changed, and certainly lacks some of the rows. */
  PARTIAL,
  /** A request that changes the target may have been sent, and its outcome is not known. */
  UNKNOWN;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
