package io.floe.clickhouse.commit;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.QueryIds;
import io.floe.clickhouse.client.ServerFeatures;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.staging.StagedRows;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.clickhouse.table.Replicas;
import io.floe.clickhouse.table.Topology;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/**
 * Runs the steps that change a target, its shards and its views' tables, in order. A step's request
 * is never cancelled, and is sent again only when evidence shows what it left undone.
 */
public final class Commit {
  /** Every replica has the change when it returns, and a partition may be emptied. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "alter_sync",
          "2",
          "allow_replace_partition_from_empty_source",
          "1",
          "max_partition_size_to_drop",
          "0");

  /** The codes for a table whose keys or columns are no longer those of the staged parts. */
  private static final Set<Integer> STRUCTURE_DIFFERS = Set.of(36, 122);

  private final List<Step> steps;
  private final Function<Step, ClickHouseServer> servers;
  private final Journal journal;

  /** Whether it can never be finished, nor be told from one that was. */
  private boolean isLost;

  private boolean isAbandoned;

  /** The function gives the server of a step's table. */
  public Commit(List<Step> steps, Function<Step, ClickHouseServer> servers, Journal journal) {
    this.steps = new ArrayList<>(steps);
    this.servers = servers;
    this.journal = journal;
  }

  public List<Step> steps() {
    return List.copyOf(steps);
  }

  public TargetState state() {
    if (steps.stream().allMatch(Step::isDone)) {
      return TargetState.PUBLISHED;
    }
    if (!isLost && hasBegun()) {
      return TargetState.PARTIAL;
    }
    return isLost || steps.stream().anyMatch(step -> step.sent() != null)
        ? TargetState.UNKNOWN
        : TargetState.UNTOUCHED;
  }

  /** Whether a later run is to settle it, and so needs its steps and their staging tables. */
  public boolean isOpen() {
    return !isAbandoned && (state() == TargetState.PARTIAL || state() == TargetState.UNKNOWN);
  }

  /** A cancel is heeded only while nothing has changed. */
  public void run(Cancellation cancellation) {
    abandoningIfLost(
        () -> {
          // So that a change in a later table stops the publication before its first step.
          steps.stream()
              .filter(step -> !step.isDone())
              .skip(1)
              .filter(step -> step.action() != Step.Action.ATTACH)
              .forEach(step -> prepared(step, cancellation));
          for (int place = 0; place < steps.size(); place++) {
            complete(place, hasBegun() ? new Cancellation() : cancellation);
          }
        });
  }

  /**
   * Settles what an ended run left open. It goes on only with a publication that had begun to take
   * effect.
   */
  public void recover(Cancellation cancellation) {
    abandoningIfLost(
        () -> {
          for (int place = 0; place < steps.size(); place++) {
            if (!steps.get(place).isDone()) {
              steps.get(place).source().reattach(servers.apply(steps.get(place)));
            }
            if (steps.get(place).sent() != null) {
              settle(place);
            }
          }
          if (hasBegun()) {
            steps.stream().filter(step -> !step.isDone()).forEach(this::checkStaged);
          }
        });
    if (state() == TargetState.PARTIAL) {
      run(cancellation);
    }
  }

  private boolean hasBegun() {
    return steps.stream().anyMatch(step -> step.progress() != Step.Progress.NONE);
  }

  private void complete(int place, Cancellation cancellation) {
    ClickHouseServer server = servers.apply(steps.get(place));
    while (!steps.get(place).isDone()) {
      server.retrying(
          cancellation,
          () -> {
            attempt(place, cancellation);
            return true;
          });
    }
  }

  /** Leaves the step undone, to be tried with another statement, if the server lacks this one. */
  private void attempt(int place, Cancellation cancellation) {
    Step step = prepared(steps.get(place), cancellation);
    ClickHouseServer server = servers.apply(step);
    List<String> statements = Operation.of(step.action(), server).statements(step);
    Map<String, String> settings =
        !step.action().movesParts()
            ? Map.of()
            : server.features().thoseChangeable(SETTINGS, cancellation);
    Step.Attempt attempt = new Step.Attempt(QueryIds.next(), Instant.now());
    store(place, step.sentAs(attempt));
    try {
      for (String statement : statements.subList(0, statements.size() - 1)) {
        server.commit(statement, QueryIds.next(), settings);
      }
      server.commit(statements.get(statements.size() - 1), attempt.queryId(), settings);
      learn(place, step.done());
    } catch (FloeException failure) {
      // A statement of several clauses may be refused after its first.
      boolean isOneChange = step.partitions().size() <= 1 && step.action() != Step.Action.REPLACE;
      if (ClickHouseServer.didNothing(failure)
          && (isOneChange || (statements.size() == 1 && failure.fault().number() == 0))) {
        learn(place, step);
        if (step.action() == Step.Action.ATTACH
            && step.partitions().isEmpty()
            && server
                .features()
                .learnsItLacks(ServerFeatures.Syntax.ATTACH_PARTITION_ALL, failure)) {
          return;
        }
      } else {
        settleAfter(failure, place);
      }
      if (!steps.get(place).isDone()) {
        isLost = hasBegun() && STRUCTURE_DIFFERS.contains(failure.fault().number());
        throw failure;
      }
    }
  }

  private void settleAfter(FloeException failure, int place) {
    try {
      settle(place);
    } catch (FloeException e) {
      throw e.after(failure.problem() + (isLost ? "" : " Looking for its effect failed too"))
          .lasting();
    }
  }

  private Step prepared(Step step, Cancellation cancellation) {
    try {
      return operation(step, cancellation).prepare(step, cancellation);
    } catch (FloeException e) {
      isLost = e.code() == ErrorCode.TARGET_CHANGED && hasBegun();
      throw e;
    }
  }

  private void settle(int place) {
    fence(place);
    Step step = steps.get(place);
    Optional<Step> found =
        !step.action().movesParts() || hasItsRows(step)
            ? operation(step, new Cancellation()).settle(step)
            : Optional.empty();
    // Parts that are gone may have been there, so the log is asked before they count as never sent.
    if (found.filter(Step::isDone).isEmpty() && step.action().movesParts() && isLogged(step)) {
      found = Optional.of(step.done());
    }
    if (found.isEmpty()) {
      isLost = true;
      throw new FloeException(
          ErrorCode.OUTCOME_UNKNOWN,
          "It cannot be told whether " + step.table() + " got its rows",
          "");
    }
    learn(place, found.get());
  }

  /** Renames the step's source, so that a request which is still on its way can only fail. */
  private void fence(int place) {
    Step step = steps.get(place);
    ClickHouseServer server = servers.apply(step);
    Optional<TableName> name = step.source().find(server);
    if (name.isEmpty()) {
      return;
    }
    StagingRecord renamed = step.source().renamed();
    store(place, step.from(renamed));
    StagingRecord.rename(server, name.get(), renamed.name());
    // An ALTER outlives its client. Cloud cannot detach a table for a moment.
    if (step.action().movesParts() && step.kind() != Topology.Kind.SHARED) {
      StagingRecord.awaitQueries(server, renamed.name());
    }
  }

  /** The log lags, so only an entry proves anything. */
  private boolean isLogged(Step step) {
    ClickHouseServer server = servers.apply(step);
    Step.Attempt sent = requireNonNull(step.sent());
    server.queryIfAllowed("SYSTEM FLUSH LOGS", new Cancellation());
    return server
        .queryIfAllowed(
            "SELECT 1 FROM system.query_log WHERE event_date >= toDate(toDateTime(%s)) - 1 AND type = 'QueryFinish' AND query_id = %s"
                .formatted(sent.at().getEpochSecond(), Sql.text(sent.queryId())),
            new Cancellation())
        .filter(rows -> !rows.isEmpty())
        .isPresent();
  }

  private boolean hasItsRows(Step step) {
    ClickHouseServer server = servers.apply(step);
    Long rows = step.rows();
    return step.source().find(server).equals(Optional.of(step.source().name()))
        && (rows == null
            || rows == StagedRows.count(server, step.source().name(), new Cancellation()));
  }

  private void checkStaged(Step step) {
    if (!hasItsRows(step)) {
      isLost = true;
      throw new FloeException(
          ErrorCode.STAGING_MISMATCH,
          "The rows for "
              + step.table()
              + " are no longer all in their staging table "
              + step.source().name(),
          "");
    }
  }

  private Operation operation(Step step, Cancellation cancellation) {
    return Operation.of(
        step.action(),
        Replicas.caughtUp(servers.apply(step), step.table(), step.kind(), cancellation));
  }

  /**
   * The evidence may be gone by the time that a later run looks for it, so it is stored at once.
   */
  private void learn(int place, Step step) {
    steps.set(place, step);
    try {
      if (state() == TargetState.PARTIAL) {
        journal.store(steps());
      }
    } catch (FloeException e) {
      // The next step stores it again, and fails the load if it cannot.
      LoggerFactory.getLogger(Commit.class)
          .debug("A step's outcome was not stored: {}", e.getMessage());
    }
  }

  private void store(int place, Step step) {
    List<Step> next = new ArrayList<>(steps);
    next.set(place, step);
    journal.store(next);
    steps.set(place, step);
  }

  /** Where tables may now disagree, the rows that were meant for them are kept and named. */
  private void abandoningIfLost(Runnable work) {
    try {
      work.run();
    } catch (FloeException e) {
      if (!isLost) {
        throw e;
      }
      // It throws if this run counts as dead. Then the evidence may only show that another is at
      // work.
      journal.store(steps());
      List<String> kept = new ArrayList<>();
      for (Step step : steps) {
        if (!step.isDone() && (steps.size() > 1 || hasBegun())) {
          step.source()
              .keep(servers.apply(step))
              .ifPresent(
                  name ->
                      kept.add(
                          "%s for %s at %s".formatted(name, step.table(), step.source().url())));
        }
      }
      isAbandoned = true;
      throw new FloeException(
          e.code(),
          e.problem()
              + (kept.isEmpty() ? "" : " The staged rows are kept as " + String.join(", ", kept)),
          e.remedy());
    }
  }
}
