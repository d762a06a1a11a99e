package io.floe.load;

import io.floe.batch.Execution;
import io.floe.batch.Worker;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.publish.Publication;
import io.floe.clickhouse.publish.PublishStrategy;
import io.floe.clickhouse.publish.StagingRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Opens one load's publications, and removes the staging tables that it or a dead run has left. */
final class Publications {
  /** How long a cancelled statement waits for a table to be dropped. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final LoadPlan plan;
  private final Run run;
  private final RunContext context;
  private final List<Publication> opened = new ArrayList<>();

  Publications(LoadPlan plan, Run run) {
    this.plan = plan;
    this.run = run;
    this.context = run.context();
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

  /** Drops the tables of dead runs from the servers that this load writes to. */
  void sweep() {
    context.warnIfFails(
        () -> unlessFrozen(() -> context.ledger().sweep(this::drop)),
        "The staging tables of an earlier run are left over.");
  }

  void discard() {
    for (Publication publication : opened) {
      if (!context.warnIfFails(
          () -> unlessFrozen(publication::discard),
          "A staging table may be left, until a later load sweeps it.")) {
        run.log().keep();
      }
    }
  }

  private void unlessFrozen(Runnable dropping) {
    Worker.run(context.cancellation(), PATIENCE, dropping);
  }

  /** Returns whether all of them were on those servers. */
  private boolean drop(List<StagingRecord> tables) {
    List<StagingRecord> rest = new ArrayList<>(tables);
    for (PublishStrategy strategy : plan.strategies()) {
      ClickHouseServer server = strategy.request().server();
      StagingRecord.sweep(
          rest.stream().filter(table -> table.isOn(server)).toList(), server, context.warnings());
      rest.removeIf(table -> table.isOn(server));
    }
    return rest.isEmpty();
  }
}
