package io.floe.load;

import io.floe.clickhouse.commit.Journal;
import io.floe.clickhouse.commit.Step;
import io.floe.ledger.Intent;
import io.floe.ledger.Ledger;
import java.util.List;

/** Keeps one publication's steps in the ledger, for as long as it is not settled. */
final class IntentLog implements Journal {
  private final Ledger ledger;
  private Intent intent;

  IntentLog(Ledger ledger, Intent intent) {
    this.ledger = ledger;
    this.intent = intent;
  }

  @Override
  public void store(List<Step> steps) {
    if (!steps.isEmpty()) {
      intent = intent.with(steps);
      ledger.storeIntent(intent);
    }
  }

  /** Once the outcome is on record. */
  void remove() {
    if (!intent.steps().isEmpty()) {
      ledger.removeIntent(intent);
    }
  }
}
