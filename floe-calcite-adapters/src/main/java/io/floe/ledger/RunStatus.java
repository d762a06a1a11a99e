package io.floe.ledger;

import com.fasterxml.jackson.annotation.JsonValue;
import io.floe.config.option.Keywords;

/** The status of an entity's load, worst first. */
public enum RunStatus {
  RUNNING,
  FAILED,
  ABORTED,
  REJECTED,
  SUCCESS_WITH_WARNINGS,
  SUCCESS,
  SKIPPED;

  /** Of a load that ran to its end. */
  public static RunStatus ofPublished(long rejected, long warnings) {
    return rejected > 0 ? REJECTED : warnings > 0 ? SUCCESS_WITH_WARNINGS : SUCCESS;
  }

  public boolean isFailure() {
    return this == FAILED || this == ABORTED;
  }

  @JsonValue
  @Override
  public String toString() {
    return Keywords.of(this);
  }
}
