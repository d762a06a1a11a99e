package io.floe.sql.statement;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Execution;
import io.floe.batch.Worker;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.lineage.LineageListener;
import io.floe.load.Recovery;
import io.floe.load.Run;
import io.floe.load.RunContext;
import io.floe.mirror.MirrorTables;
import io.floe.sql.bind.Insert;
import io.floe.sql.bind.InsertPlanner;
import io.floe.sql.bind.SqlBinder;
import io.floe.sql.parse.Command;
import io.floe.sql.system.RunTable;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs an INSERT or a recovery, and gives the loads of any statement their one run. */
public record Loads(StatementContext context) {
  public StatementResult insert(Command.Planned command) {
    List<List<@Nullable Object>> sets = context.request().sets();
    if (command.explain()) {
      return context.explanation(
          explain(planner -> planner.plan(command, sets), MirrorTables.NONE));
    }
    return inARun(
        run -> {
          SqlBinder binder = binder(Optional.of(run.id()), MirrorTables.NONE);
          AtomicReference<Insert> lastTry = new AtomicReference<>();
          RunRecord record =
              run.load(
                  (wideDates, execution) -> {
                    Insert insert =
                        binder.plan(planner -> planner.plan(command, sets), wideDates, execution);
                    lastTry.set(insert);
                    return insert.load();
                  },
                  () ->
                      InsertPlanner.identityOf(
                          command, context.session().config(), context.options()),
                  // A mistake in the statement is no run, but a night's load that found a database
                  // down is.
                  failure -> failure.code().isOfAConnection());
          return new StatementResult.Count(
              record.progress().status() == RunStatus.SKIPPED
                  ? Collections.nCopies(sets.size(), 0L)
                  : requireNonNull(lastTry.get()).accepted());
        });
  }

  /** Returns the rows of {@code floe.runs} that it settled. */
  public ResultRows recover() {
    List<ClickHouseServer> servers =
        context.session().databases().stream()
            .flatMap(database -> database.server().stream())
            .toList();
    return context.answer(
        RunTable.of(uninterrupted(() -> Recovery.ofAll(context.forRun(), servers))));
  }

  String explain(Function<InsertPlanner, Insert> planning, MirrorTables tables) {
    try (Execution execution = context.newExecution()) {
      return binder(Optional.empty(), tables).plan(planning, Set.of(), execution).explain();
    }
  }

  <T> T inARun(Function<Run, T> loading) {
    return uninterrupted(
        () -> {
          try {
            return recorded(loading);
          } finally {
            purgeOldRuns();
          }
        });
  }

  /** On a thread of its own, since an interrupt of the caller's would close the ledger's files. */
  <T> T uninterrupted(Supplier<T> work) {
    try (Worker worker = new Worker("run", context.request().cancellation(), Optional.empty())) {
      return worker.call(work, unclaimed -> {});
    }
  }

  /** Applies {@code report.retention}. A dry run removes nothing. */
  private void purgeOldRuns() {
    RunContext run = context.forRun();
    if (!run.options().dryRun() && !run.cancellation().isCancelled()) {
      context
          .session()
          .retentionIfDue()
          .ifPresent(
              kept ->
                  run.warnIfFails(
                      () -> run.ledger().purge(kept.before(run.ledger().now()), run.cancellation()),
                      "Runs beyond report.retention are still on record."));
    }
  }

  private <T> T recorded(Function<Run, T> loading) {
    try (Run run =
        new Run(
            context.forRun(), LineageListener.of(context.forRun()), context.session().workers())) {

      try {
        return loading.apply(run);
      } finally {
        context.session().ended(run.records());
      }
    }
  }

  SqlBinder binder(Optional<String> runId, MirrorTables tables) {
    return new SqlBinder(context.session(), context.options(), runId, tables);
  }
}
