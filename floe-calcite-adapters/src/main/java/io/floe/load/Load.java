package io.floe.load;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.Violation;
import io.floe.clickhouse.publish.Publication;
import io.floe.clickhouse.publish.SharedPublication;
import io.floe.clickhouse.schema.SchemaChange;
import io.floe.config.option.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Rules;
import io.floe.gate.rule.Tally;
import io.floe.ledger.Intent;
import io.floe.ledger.Report;
import io.floe.ledger.RunRecord;
import io.floe.ledger.SchemaMismatch;
import io.floe.ledger.TargetId;
import io.floe.load.plan.IncrementalStart;
import io.floe.load.plan.LoadPlan;
import io.floe.load.probe.KeyCheck;
import io.floe.load.task.StageFindings;
import io.floe.type.Cell;
import io.floe.type.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs one plan: takes the table's turn, stages, publishes, and records how that ended. */
final class Load {
  private final LoadPlan plan;
  private final Run run;
  private final RunContext context;
  private final Tries tries;
  private final Execution execution;
  private final RunRecorder recorder;
  private final Publications publications;
  private final Publication publication;
  private final Quarantine quarantine;
  private final PublishStep publishing;
  private final Recovery recovery;
  private final Cleanup turn = new Cleanup();
  private boolean hasTurn;
  private boolean restarts;

  /** Only a failure while the source is read may start the load again. */
  private boolean isReading;

  Load(LoadPlan plan, Run run, Tries tries, Execution execution) {
    this.tries = tries;
    this.plan = plan;
    this.run = run;
    this.context = run.context();
    this.execution = execution;
    this.recorder =
        new RunRecorder(
            run,
            plan.identity(),
            plan.strategy().publish(),
            Rules.of(plan.contract()),
            tries.start());
    this.publications = new Publications(plan, run);
    this.publication = publications.open(plan.strategy(), execution);
    this.quarantine = new Quarantine(plan, run, recorder, publications);
    this.publishing = new PublishStep(plan, run, recorder, publication);
    this.recovery =
        new Recovery(
            context,
            run.log(),
            Lists.transform(plan.strategies(), strategy -> strategy.request().server()));
  }

  /** Returns nothing if the load is to start again. */
  Optional<RunRecord> run() {
    try (turn) {
      try {
        recorder.start();
        if (!plan.isDryRun()) {
          settleEarlierRuns();
        }
        restarts = plan.strategy().isOutdated(execution.cancellation());
        if (restarts) {
          tries.bindAgain();
        } else {
          publishing.reasonToSkip().ifPresentOrElse(recorder::skipped, this::stageAndPublish);
        }
      } catch (RuntimeException | Error e) {
        FloeException cause = explain(e);
        restarts = false;
        Optional<FloeException> last =
            publication.state() == TargetState.UNTOUCHED && isReading
                ? tries.awaitNext(cause, plan.dates().tooNarrow())
                : Optional.of(cause);
        if (last.isPresent()) {
          throw fail(last.get());
        }
        restarts = true;
      } finally {
        end();
      }
    }
    return restarts ? Optional.empty() : Optional.of(recorder.record());
  }

  private void settleEarlierRuns() {
    // Before this load's own turn, so that it never holds two.
    plan.strategies().forEach(strategy -> recovery.recoverInTurn(TargetId.of(strategy.request())));
    if (plan.takesTurns()) {
      takeTurn();
    }
    run.sweepAlone(recovery);
  }

  /** The load that had it before may have stopped half way. */
  private void takeTurn() {
    if (!hasTurn) {
      turn.own(run.log().awaitTurn(plan.target(), execution.cancellation()));
      hasTurn = true;
      recovery.recover(plan.target(), true);
    }
  }

  private void end() {
    if (restarts) {
      publications.discard(true);
      recorder.discard();
      return;
    }
    publications.discard(
        context.warnIfFails(
            () ->
                run.log()
                    .together(
                        () -> {
                          publishing.storeOutcome();
                          recorder.store();
                          publications.removeIntents();
                        }),
            "The run ended as "
                + recorder.record().progress().status()
                + ", but is not settled in the ledger."));
    recorder.close(Optional.of(plan), details());
  }

  private void stageAndPublish() {
    judge(plan.mismatch());
    judge(plan.change());
    execution.startLoad();
    checkServers();
    publication.begin();
    Optional<Cell> start = plan.increment().flatMap(IncrementalStart::start);
    SourceRead read =
        turn.own(
            new SourceRead(
                plan, start, run.log().outstanding(), publication, recorder.tally(), execution));
    isReading = true;
    StageFindings findings = stage(read, start);
    isReading = false;
    Optional<Set<String>> replaced =
        KeyCheck.nextRead(tries.replaced(), findings.partitionsWithKeys(), publication);
    if (replaced.isPresent()) {
      tries.readAgain(replaced.get());
      restarts = true;
      return;
    }
    publishing.prepare();
    quarantine.keepOutstanding();
    quarantine.export();
    execution.cancellation().check();
    if (!plan.isDryRun()) {
      // Appends read their sources side by side, but none may come between another load's steps.
      if (plan.strategy().reachesSeveralTables()) {
        takeTurn();
      }
      publishing.publish(
          publications.journalOf(publication, Intent.of(recorder.record(), plan.target(), false)));
      context.warnIfFails(
          quarantine::published, "The rejected files of earlier loads are still there.");
      context.warnIfFails(
          () -> read.published(run.log().outstanding(), findings),
          "Rejects that this load has settled are still in floe.outstanding.");
    }
    announce(plan.change());
    recorder.succeeded(publication.state());
  }

  private StageFindings stage(SourceRead read, Optional<Cell> start) {
    return run.workers().isPresent()
        ? new RemoteStage(
                plan, run, tries, recorder, quarantine, (SharedPublication) publication, execution)
            .run(run.workers().get(), start)
        : new LocalStage(plan, read, tries.replaced(), publication, recorder.tally(), execution)
            .run(Rules.of(plan.contract()), quarantine.listener(), recorder::progress);
  }

  /** Has the replicas catch up, and warns where the load does not see or reach all servers. */
  private void checkServers() {
    if (plan.strategy().isOneOfSeveralTables()) {
      context
          .warnings()
          .accept(
              ErrorCode.ONE_OF_SEVERAL_SERVERS.warning(
                  "Several servers answer at %s, and %s is not replicated, so only one of them gets these rows."
                      .formatted(plan.target().url(), plan.target().table())));
    }
    if (plan.readsTarget()) {
      plan.strategy().catchUp(execution);
    }
  }

  /** Counts a forbidden mismatch of columns, and throws if it aborts the load. */
  private void judge(SchemaMismatch mismatch) {
    Severity severity = plan.contract().severity();
    if (mismatch.forbidden()) {
      recorder.tally().add(new Tally.Broken(Violation.check(SchemaMismatch.RULE), severity), 1);
      mismatch.checkAllowed(severity);
    }
    if (!mismatch.missing().isEmpty()) {
      context
          .warnings()
          .accept(
              ErrorCode.COLUMN_FILLED.warning(
                  "The query lacks %s, which the entity declares. It is loaded as NULL."
                      .formatted(String.join(", ", mismatch.missing()))));
    }
  }

  private void judge(SchemaChange change) {
    change.checkCompatible(plan.identity().label());
    if (!change.lost().isEmpty()) {
      context
          .warnings()
          .accept(ErrorCode.COLUMN_LOST.warning(change.describeLost(plan.identity().label())));
    }
  }

  /** A table that is really created is what was asked for, and no warning. */
  private void announce(SchemaChange change) {
    if (change.alters() || (change.creates() && plan.isDryRun())) {
      context
          .warnings()
          .accept(
              ErrorCode.SCHEMA_CHANGED.warning(
                  "The load of %s %s."
                      .formatted(
                          plan.identity().label(), change.describe(plan.request().target()))));
    }
  }

  private FloeException explain(Throwable thrown) {
    // A cancel that comes during publication is not why its outcome is open.
    FloeException cause =
        publication.state() == TargetState.UNTOUCHED
            ? orLostLease(execution.explain(thrown))
            : FloeException.from(thrown);
    return plan.identity().withoutValues(cause);
  }

  /**
   * Others drop a dead run's staging tables. A run that was paused may miss one before it finds its
   * lease ended.
   */
  private FloeException orLostLease(FloeException failure) {
    try {
      if (failure.code() == ErrorCode.CLICKHOUSE_FAILED) {
        run.log().checkLives();
      }
      return failure;
    } catch (FloeException lost) {
      return lost;
    }
  }

  private FloeException fail(FloeException cause) {
    context.warnIfFails(
        quarantine::keepOutstanding, "The rejected rows are not in floe.outstanding.");
    if (cause.code() == ErrorCode.LOAD_ABORTED) {
      context.warnIfFails(quarantine::export, "The rejected rows are in floe.rejected only.");
    }
    return recorder.failed(cause, publication.state(), publication.isOpen());
  }

  private Report.Details details() {
    Contract contract = plan.contract();
    Tally tally = recorder.tally();
    List<Report.Key> keys = new ArrayList<>();
    for (List<String> key : contract.schema().keys()) {
      Severity severity = contract.severityOf(key);
      keys.add(new Report.Key(key, severity, tally.duplicates(key), tally.foundInTarget(key)));
    }
    Map<String, Long> counts =
        new LinkedHashMap<>(
            publication.state() == TargetState.PUBLISHED ? publication.mergeCounts() : Map.of());
    plan.increment().ifPresent(increment -> counts.put("passed_over_count", tally.passedOver()));
    return new Report.Details(
        plan.mismatch(),
        plan.change(),
        Maps.toMap(
            Lists.transform(contract.written(), Column::name), plan.request().target()::typeOf),
        keys,
        plan.identity().mode().isMerge() ? plan.request().key() : List.of(),
        counts,
        quarantine.outputs());
  }
}
