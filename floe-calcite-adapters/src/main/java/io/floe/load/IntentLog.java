package io.floe.load;

import io.floe.clickhouse.commit.Journal;
import io.floe.clickhouse.commit.Step;
import io.floe.ledger.Intent;
import io.floe.ledger.RunLog;
import java.util.List;

/** Keeps one publication's steps in the ledger, for as long as it is not settled. */
final class IntentLog implements Journal {
  private final RunLog log;
  private Intent intent;

  IntentLog(RunLog log, Intent intent) {
    this.log = log;
    this.intent = intent;
  }

  @Override
  public void store(List<Step> steps) {
    log.checkLives();
    if (!steps.isEmpty()) {
      intent = intent.with(steps);
      log.storeIntent(intent);
    }
  }

  /** Whether the ledger may have any of its steps. */
  boolean isStored() {
    return !intent.steps().isEmpty();
  }

  /** Once the outcome is on record. */
  void remove() {
    if (isStored()) {
      log.removeIntent(intent);
    }
  }
}
