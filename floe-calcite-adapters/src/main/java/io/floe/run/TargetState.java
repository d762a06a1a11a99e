package io.floe.run;

import com.fasterxml.jackson.annotation.JsonValue;
import io.floe.config.Words;

/** What a run did to its target. */
public enum TargetState {
  UNTOUCHED,
  PUBLISHED,
  /** The request to publish was, or was about to be, sent, and no answer is on record. */
  UNKNOWN;

  @JsonValue
  @Override
  public String toString() {
    return Words.of(this);
  }
}
