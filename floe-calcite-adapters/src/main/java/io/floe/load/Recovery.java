package io.floe.load;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.floe.batch.Cleanup;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.ServerAddress;
import io.floe.clickhouse.commit.Commit;
import io.floe.clickhouse.commit.Step;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.clickhouse.table.Topology;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import io.floe.ledger.Intent;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.ledger.TargetId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Settles the publications that ended runs left open, and drops what else such runs left behind.
 * One that had begun to take effect is finished from its staged rows.
 *
 * @param connections those by which their servers may be reached
 */
public record Recovery(RunContext context, RunLog log, List<ClickHouseServer> connections) {
  /**
   * Does so for every target, and only then throws if one failed. Returns the records that it
   * settled.
   */
  public static List<RunRecord> ofAll(RunContext context, List<ClickHouseServer> connections) {
    RunLog log = context.ledger().newRun("recover-" + UUID.randomUUID(), context.config().header());
    try {
      return new Recovery(context, log, connections).recoverAll();
    } finally {
      context.warnIfFails(() -> log.end(List.of()), "Its turns pass on once its lease has ended.");
    }
  }

  private List<RunRecord> recoverAll() {
    awaitSilentRuns();
    List<RunRecord> settled = new ArrayList<>();
    List<FloeException> failures = new ArrayList<>();
    for (Intent intent : open(any -> true)) {
      try {
        inTurn(
            intent.target(),
            () ->
                open(same -> same.id().equals(intent.id()))
                    .forEach(current -> settle(current).ifPresent(settled::add)));
      } catch (FloeException e) {
        context.cancellation().check();
        failures.add(e);
      }
    }
    sweep(true);
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return settled;
  }

  /** Takes the table's turn for it, but only if there is something to settle. */
  void recoverInTurn(TargetId target) {
    if (!openFor(target).isEmpty()) {
      inTurn(target, () -> recover(target, false));
    }
  }

  /**
   * The caller has the table's turn. The flag says that it relies on no other load's coming
   * between.
   */
  void recover(TargetId target, boolean needsItAlone) {
    for (Intent intent : openFor(target)) {
      // One step that is not known to have begun leaves no tables in disagreement, and holds up no
      // load, unless its run may yet send it.
      if (intent.steps().size() == 1
          && intent.steps().get(0).progress() == Step.Progress.NONE
          && !(needsItAlone && context.ledger().deadRunsMayWake())) {
        context.warnIfFails(() -> settle(intent), "An earlier run is not settled.");
      } else {
        settle(intent);
      }
    }
  }

  /**
   * Drops the tables of ended runs, unless a publication still needs them. The flag is as for
   * {@link RunLog#sweep}.
   */
  void sweep(boolean thoroughly) {
    context.warnIfFails(
        () -> Publications.unlessFrozen(context, () -> log.sweep(thoroughly, this::drop)),
        "The staging tables of an earlier run are left over.");
  }

  /**
   * A run that was just killed still has its lease. So each publication that is under way is waited
   * for, until it ends or its run counts as dead.
   */
  private void awaitSilentRuns() {
    for (Intent intent : context.ledger().deadRunsMayWake() ? log.intents() : List.<Intent>of()) {
      while (isRunning(intent)
          && log.intents().stream().anyMatch(same -> same.id().equals(intent.id()))) {
        context.cancellation().pause(Duration.ofMillis(250));
      }
    }
  }

  private boolean isRunning(Intent intent) {
    return recordOf(intent)
        .filter(record -> record.progress().status() == RunStatus.RUNNING)
        .isPresent();
  }

  private void inTurn(TargetId target, Runnable work) {
    try (Cleanup turn = new Cleanup()) {
      turn.own(log.awaitTurn(target, context.cancellation()));
      work.run();
    }
  }

  private List<Intent> openFor(TargetId target) {
    return open(
        intent ->
            intent.target().isSameAs(target)
                || (intent.table().equals(target.table())
                    && intent.steps().stream()
                        .allMatch(
                            step ->
                                step.source()
                                    .address()
                                    .findAmong(connections, any -> true, context.cancellation())
                                    .isPresent())));
  }

  private List<Intent> open(Predicate<Intent> wanted) {
    return log.intents().stream().filter(wanted).filter(intent -> !isRunning(intent)).toList();
  }

  private Optional<RunRecord> recordOf(Intent intent) {
    return context.ledger().records(List.of(intent.runId())).stream()
        .filter(record -> record.entity().equals(intent.entity()))
        .findFirst();
  }

  private Optional<RunRecord> settle(Intent intent) {
    Optional<RunRecord> record = recordOf(intent).filter(any -> !intent.ofRejects());
    IntentLog journal = new IntentLog(log, intent);
    // Its run got as far as to record the outcome, or not as far as to send anything.
    if (record
        .map(known -> known.progress().targetState())
        .filter(state -> state == TargetState.PUBLISHED || state == TargetState.UNTOUCHED)
        .isPresent()) {
      journal.remove();
      return Optional.empty();
    }
    Map<ServerAddress, ClickHouseServer> servers = new HashMap<>();
    Commit commit =
        new Commit(
            intent.steps(),
            step -> servers.computeIfAbsent(step.source().address(), any -> serverOf(step)),
            journal);
    String error = finish(commit, intent);
    Optional<RunRecord> settled =
        record.map(
            known ->
                commit.state() == TargetState.PUBLISHED
                    ? known.published()
                    : known.settled(commit.state(), error));
    log.together(
        () -> {
          storeLoadKey(intent, commit.state());
          settled.ifPresent(log::settle);
          journal.remove();
        });
    return settled;
  }

  /** Returns the error for the run's record, which is empty once all is published. */
  private String finish(Commit commit, Intent intent) {
    String run =
        "Run %s into %s was interrupted while it published"
            .formatted(intent.runId(), intent.table());
    try {
      commit.recover(context.cancellation());
    } catch (FloeException e) {
      if (commit.isOpen() || commit.state() != TargetState.UNKNOWN) {
        throw new FloeException(
            e.code(),
            run + ", and cannot be finished yet. " + e.problem(),
            e.remedy()
                + " To give it up, and have its staged rows dropped, delete "
                + context.ledger().locationOf(intent));
      }
      String told =
          run
              + "; the target's state is unknown. "
              + e.problem()
              + " Compare the target with its source and its views, or overwrite it.";
      warn(ErrorCode.RUN_UNSETTLED, told);
      return ErrorCode.OUTCOME_UNKNOWN.label() + ": " + told;
    }
    if (commit.state() == TargetState.PUBLISHED) {
      warn(ErrorCode.RUN_SETTLED, run + ". All its rows are published now.");
      return "";
    }
    warn(ErrorCode.RUN_SETTLED, run + ", and had changed nothing.");
    return ErrorCode.RUN_DIED.label()
        + ": "
        + run
        + "; the target's state is untouched. Run the load again.";
  }

  /** A user may have freed the key meanwhile, and another run have used it. */
  private void storeLoadKey(Intent intent, TargetState state) {
    Optional.ofNullable(intent.loadKey())
        .map(key -> context.ledger().loadKey(intent.table(), key))
        .filter(
            key ->
                key.lastUse(intent.target())
                    .map(use -> use.runId().equals(intent.runId()))
                    .orElse(true))
        .ifPresent(key -> log.storeLoadKey(key.with(intent.target(), intent.runId(), state)));
  }

  private ClickHouseServer serverOf(Step step) {
    ClickHouseServer server =
        serverOf(step.source())
            .orElseThrow(
                () ->
                    new FloeException(
                        ErrorCode.UNFIT_TARGET,
                        "No connection leads to its server "
                            + step.source().url()
                            + " with the grants for staging",
                        "CALL floe.recover() by one that has that URL as its url or among its nodes, and the user who ran the load"));
    return step.kind() == Topology.Kind.SHARED ? server.anyServerInSequence() : server;
  }

  private Optional<ClickHouseServer> serverOf(StagingRecord table) {
    return table
        .address()
        .findAmong(
            connections,
            server -> table.isInReachOf(server, context.cancellation()),
            context.cancellation());
  }

  /** Returns whether all of them were dropped. */
  private boolean drop(List<StagingRecord> tables) {
    Set<String> needed =
        log.intents().stream()
            .flatMap(intent -> intent.steps().stream())
            .map(step -> step.source().uuid())
            .collect(toSet());
    if (tables.stream().anyMatch(table -> needed.contains(table.uuid()))) {
      return false;
    }
    boolean foundAll = true;
    for (List<StagingRecord> together :
        tables.stream().collect(groupingBy(StagingRecord::address)).values()) {
      Optional<ClickHouseServer> server = serverOf(together.get(0));
      foundAll &= server.isPresent();
      server.ifPresent(
          found ->
              found
                  .everyServer(context.cancellation())
                  .forEach(one -> StagingRecord.sweep(together, one, context.warnings())));
    }
    return foundAll;
  }

  private void warn(ErrorCode code, String message) {
    context.warnings().accept(code.warning(message));
  }
}
