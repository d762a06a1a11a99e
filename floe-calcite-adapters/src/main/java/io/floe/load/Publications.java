package io.floe.load;

import io.floe.batch.Execution;
import io.floe.batch.Worker;
import io.floe.clickhouse.commit.Journal;
import io.floe.clickhouse.publish.Publication;
import io.floe.clickhouse.publish.PublishStrategy;
import io.floe.clickhouse.staging.StagingLog;
import io.floe.ledger.Intent;
import io.floe.load.plan.LoadPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Opens one load's publications, and removes their intents and staging tables once they are
 * settled.
 */
final class Publications {
  /** How long a cancelled statement waits for a table to be dropped. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final LoadPlan plan;
  private final Run run;
  private final RunContext context;
  private final List<Publication> opened = new ArrayList<>();
  private final Map<Publication, IntentLog> logs = new HashMap<>();

  Publications(LoadPlan plan, Run run) {
    this.plan = plan;
    this.run = run;
    this.context = run.context();
  }

  static void unlessFrozen(RunContext context, Runnable dropping) {
    Worker.run(context.cancellation(), PATIENCE, dropping);
  }

  Publication open(PublishStrategy strategy, Execution execution) {
    Publication publication =
        strategy.open(
            new Publication.Context(
                run.id(),
                plan.isDryRun(),
                execution,
                run.log(),
                context.tokens(),
                context.warnings()));
    opened.add(publication);
    return publication;
  }

  Journal journalOf(Publication publication, Intent intent) {
    return logs.computeIfAbsent(publication, any -> new IntentLog(run.log(), intent));
  }

  /** Comes after the outcome is on record. */
  void removeIntents() {
    logs.forEach(
        (publication, log) -> {
          if (!publication.isOpen()) {
            log.remove();
          }
        });
  }

  /**
   * Without the flag, an intent may be left, and its staging tables stay as the evidence by which
   * it is settled.
   */
  void discard(boolean hasRemovedIntents) {
    for (Publication publication : opened) {
      IntentLog log = logs.get(publication);
      if (!hasRemovedIntents && log != null && log.isStored()) {
        publication.leaveOpen();
      }
      discard(context, run.log(), publication::discard);
    }
  }

  /** Drops staging tables, or leaves that to a later load. */
  static void discard(RunContext context, StagingLog log, Runnable dropping) {
    if (!context.warnIfFails(
        () -> unlessFrozen(context, dropping),
        "A staging table may be left, until a later load sweeps it.")) {
      log.keep();
    }
  }
}
