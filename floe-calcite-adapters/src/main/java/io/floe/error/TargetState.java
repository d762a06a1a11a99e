package io.floe.error;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a run did to its target. */
public enum TargetState {
  UNTOUCHED,
  PUBLISHED,
  /** The target has changed, and certainly lacks some of the rows. */
  PARTIAL,
  /** A request that changes the target was, or was about to be, sent, and nothing settles it. */
  UNKNOWN;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
