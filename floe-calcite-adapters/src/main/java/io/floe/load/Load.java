package io.floe.load;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.floe.batch.BatchStream;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.Violation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.publish.Publication;
import io.floe.clickhouse.publish.PublishStrategy;
import io.floe.clickhouse.publish.StagingRecord;
import io.floe.clickhouse.publish.UsedTokens;
import io.floe.clickhouse.table.KeyProbe;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.WriteMode;
import io.floe.config.option.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import io.floe.gate.Gate;
import io.floe.gate.IncrementalFilter;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Rules;
import io.floe.gate.rule.Tally;
import io.floe.ledger.file.LeaseFile;
import io.floe.ledger.file.LoadKey;
import io.floe.ledger.file.Report;
import io.floe.ledger.file.Run;
import io.floe.ledger.file.RunRecord;
import io.floe.ledger.file.SchemaMismatch;
import io.floe.type.Cell;
import io.floe.type.Column;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One entity's load, from its run record to its publication. */
public final class Load {
  private final LoadPlan plan;
  private final Run run;
  private final Host host;
  private final Execution execution;
  private final RunRecorder recorder;
  private final Quarantine quarantine;
  private final WriteRequest request;
  private final List<Publication> publications = new ArrayList<>();
  private final Publication publication;
  private final Optional<LoadKey> loadKey;
  private boolean intended;
  private boolean exported;

  /**
   * The statement that a load is part of.
   *
   * @param cancellation the user's; a failure stops only the load's own execution
   * @param onReject is told the index of each rejected row
   */
  public record Host(
      Cancellation cancellation,
      UsedTokens tokens,
      Consumer<SQLWarning> warnings,
      LongConsumer onReject) {}

  public Load(LoadPlan plan, Run run, Host host, Execution execution) {
    this.plan = plan;
    this.run = run;
    this.host = host;
    this.execution = execution;
    this.request = plan.strategy().request();
    this.recorder =
        new RunRecorder(
            run,
            plan.identity(),
            plan.strategy().publish(),
            Rules.of(plan.contract()),
            host.warnings);
    this.quarantine = new Quarantine(plan, run.config(), recorder, host.onReject);
    this.publication = open(plan.strategy(), execution);
    this.loadKey =
        plan.identity()
            .options()
            .loadKey()
            .map(
                key ->
                    new LoadKey(
                        run.store(),
                        request.target().name().toString(),
                        key,
                        request.server().config().url().toString(),
                        request.target().databaseUuid()));
  }

  /** Returns how it ended, or throws with the run's id and the target's state. */
  public RunRecord run(Supplier<BatchStream> source) {
    boolean interrupted = false;
    try (Cleanup turn = new Cleanup()) {
      try {
        recorder.start();
        if (takeTurn(turn)) {
          load(source);
        }
      } catch (RuntimeException | Error e) {
        // An interrupt would close every file that the outcome is written to.
        interrupted = Thread.interrupted();
        if (interrupted) {
          host.cancellation.cancel();
        }
        throw fail(e);
      } finally {
        tidyUp();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return recorder.record();
  }

  /** Returns false if the load's key has been published. */
  private boolean takeTurn(Cleanup turn) {
    if (!isDry()) {
      if (plan.takesTurns()) {
        turn.own(
            run.store().awaitTurn(request.target().name().toString(), execution.cancellation()));
      }
      recorder.warnIfFails(
          () -> LeaseFile.sweep(run.store(), StagingRecord.class, this::sweep),
          "The staging tables of an earlier run are left over.");
    }
    Optional<String> earlier = loadKey.flatMap(LoadKey::publishedBy);
    earlier.ifPresent(
        runId -> {
          recorder.skipped();
          host.warnings.accept(
              ErrorCode.LOAD_SKIPPED.warning(
                  "Nothing was loaded: run "
                      + runId
                      + " has published this load key to "
                      + plan.identity().label()
                      + "."));
        });
    return earlier.isEmpty();
  }

  /** Returns whether all of them were on the servers that this load writes to. */
  private boolean sweep(List<StagingRecord> leftovers) {
    List<StagingRecord> rest = new ArrayList<>(leftovers);
    for (LoadPlan written : Stream.concat(Stream.of(plan), plan.rejectTable().stream()).toList()) {
      ClickHouseServer server = written.strategy().request().server();
      StagingRecord.sweep(
          rest.stream().filter(leftover -> leftover.isOn(server)).toList(), server, host.warnings);
      rest.removeIf(leftover -> leftover.isOn(server));
    }
    return rest.isEmpty();
  }

  private void load(Supplier<BatchStream> source) {
    Tally tally = recorder.tally();
    judgeMismatch(plan.mismatch());
    publication.begin();
    TargetKeys inTarget =
        new ProbedKeys(new KeyProbe(request.server(), request.target(), execution));
    TargetKeys keys = plan.probesKeys() ? inTarget : TargetKeys.NONE;
    UnaryOperator<BatchStream> sieve =
        plan.increment()
            .map(increment -> newRows(increment, inTarget))
            .orElse(UnaryOperator.identity());
    new Pipeline(
            () -> plan.identity().hasMasks() ? RedactingStream.open(source) : source.get(),
            sieve,
            () -> new Gate(plan.contract(), keys, tally, quarantine, execution.allocator()),
            recorder::progress,
            execution)
        .runInto(publication);
    if (plan.identity().mode() == WriteMode.OVERWRITE
        && tally.rows() == tally.rejected()
        && !plan.identity().options().allowEmpty()) {
      throw new FloeException(
          ErrorCode.LOAD_ABORTED,
          "The overwrite would leave the table empty: "
              + (tally.rows() == 0
                  ? "the query gave no rows"
                  : "every row was rejected: " + Tally.describe(tally.errors())),
          "Check the source. If the table is meant to be empty, set floe.allow_empty, or the"
              + " entity's policy.allow_empty, to true");
    }
    publication.prepare();
    exportRejects();
    execution.cancellation().check();
    if (!isDry()) {
      recorder.intendToPublish();
      intended = true;
      loadKey.ifPresent(key -> key.store(run.id(), TargetState.UNKNOWN));
      plan.increment().ifPresent(increment -> increment.store(run.id(), TargetState.UNKNOWN));
      publication.publish();
      recorder.warnIfFails(
          quarantine::published, "The rejected files of earlier loads are still there.");
    }
    recorder.succeeded(publication.state());
  }

  private UnaryOperator<BatchStream> newRows(IncrementalStart increment, TargetKeys inTarget) {
    IncrementalFilter rows =
        new IncrementalFilter(plan.contract(), increment.column(), execution.allocator());
    Optional<Cell> start = increment.start();
    return all -> {
      BatchStream recent = start.map(least -> rows.since(least, all)).orElse(all);
      return plan.identity().mode() == WriteMode.APPEND
          ? rows.notIn(inTarget, recorder.tally(), recent)
          : recent;
    };
  }

  private void judgeMismatch(SchemaMismatch mismatch) {
    Severity severity = plan.contract().severity();
    if (mismatch.forbidden()) {
      recorder.tally().add(new Tally.Broken(Violation.check(SchemaMismatch.RULE), severity), 1);
      mismatch.checkAllowed(severity);
    }
    if (!mismatch.missing().isEmpty()) {
      host.warnings.accept(
          ErrorCode.COLUMN_FILLED.warning(
              "The query lacks "
                  + String.join(", ", mismatch.missing())
                  + ", which the entity declares. It is loaded as NULL."));
    }
  }

  private void exportRejects() {
    exported = true;
    try (Execution own = execution.afresh(host.cancellation.child())) {
      quarantine.export(this::open, own);
    }
  }

  private FloeException fail(Throwable thrown) {
    TargetState state = publication.state();
    // A cancel that comes during publication is not why its outcome is open.
    FloeException cause =
        state == TargetState.UNTOUCHED ? execution.explain(thrown) : FloeException.from(thrown);
    if (cause.code() == ErrorCode.LOAD_ABORTED && !exported) {
      recorder.warnIfFails(this::exportRejects, "The rejected rows are in floe.rejected only.");
    }
    return recorder.failed(
        plan.identity().hasMasks() && cause.getCause() != null ? cause.redacted() : cause, state);
  }

  private void tidyUp() {
    if (intended) {
      loadKey.ifPresent(
          key ->
              recorder.warnIfFails(
                  () -> key.store(run.id(), publication.state()),
                  "The load key's outcome is not on record, so its next use is refused."));
      plan.increment()
          .ifPresent(
              increment ->
                  recorder.warnIfFails(
                      () -> increment.store(run.id(), publication.state()),
                      "The next run starts where this one did."));
    }
    recorder.store();
    for (Publication used : publications) {
      if (!recorder.warnIfFails(
          used::discard, "A staging table may be left, until a later load sweeps it.")) {
        run.keepLeftovers();
      }
    }
    recorder.close(details());
  }

  private Report.Details details() {
    Contract contract = plan.contract();
    Tally tally = recorder.tally();
    List<Report.Key> keys =
        contract.schema().keys().stream()
            .map(
                key ->
                    new Report.Key(
                        key,
                        contract.severityOf(key),
                        tally.duplicates(key),
                        tally.foundInTarget(key)))
            .toList();
    Map<String, Long> counts =
        new LinkedHashMap<>(
            publication.state() == TargetState.PUBLISHED ? publication.mergeCounts() : Map.of());
    plan.increment().ifPresent(increment -> counts.put("passed_over_count", tally.passedOver()));
    return new Report.Details(
        plan.mismatch(),
        Maps.toMap(Lists.transform(contract.written(), Column::name), request.target()::typeOf),
        keys,
        plan.identity().mode().isMerge() ? request.key() : List.of(),
        counts,
        quarantine.outputs());
  }

  private Publication open(PublishStrategy strategy, Execution within) {
    Publication opened =
        strategy.open(
            new Publication.Context(
                run.id(), isDry(), within, new RunLedger(run), host.tokens, host.warnings));
    publications.add(opened);
    return opened;
  }

  private boolean isDry() {
    return plan.identity().options().dryRun();
  }

  private record RunLedger(Run run) implements Publication.Ledger {
    @Override
    public void note(StagingRecord leftover) {
      run.noteLeftover(leftover);
    }

    @Override
    public void keep() {
      run.keepLeftovers();
    }
  }
}
