package io.floe.load;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.QueryIds;
import io.floe.config.Entity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import io.floe.ledger.Report;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import io.floe.load.plan.Binder;
import io.floe.load.plan.LoadIdentity;
import io.floe.load.plan.LoadPlan;
import io.floe.load.task.Workers;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The loads of one statement, under one run id. */
public final class Run implements AutoCloseable {
  private static final int MOST_NAMED = 20;

  private final RunContext context;
  private final String id;
  private final RunLog log;
  private final RunListener listener;
  private final Optional<Workers> workers;
  private final Supplier<Duration> clockOffset = Suppliers.memoize(this::readClockOffset);
  private final Map<String, RunRecord> ended = new ConcurrentHashMap<>();
  private final Map<String, FloeException> failures = new ConcurrentHashMap<>();

  /** The names of the entities, as they were asked for. */
  private final Set<String> order = Collections.synchronizedSet(new LinkedHashSet<>());

  /** The calling thread works for this run alone. Throws if {@code floe.run_id} is taken. */
  public Run(RunContext context, RunListener listener, Optional<Workers> workers) {
    this.workers = workers;
    this.context = context;
    this.listener = listener;
    this.id = context.options().runId().orElseGet(Run::newId);
    QueryIds.belongTo(id);
    context.options().runId().ifPresent(context.ledger()::checkUnused);
    this.log = context.ledger().newRun(id, context.config().header());
  }

  public String id() {
    return id;
  }

  /** The entities that have ended, whether or not that could be stored. */
  public List<RunRecord> records() {
    return List.copyOf(order).stream().map(ended::get).filter(Objects::nonNull).toList();
  }

  /**
   * Binds and loads each entity, that many at once. One that does not load stops no other, unless
   * the run is cancelled.
   */
  public void load(List<Entity> entities, LoadPlan.Purpose purpose, Binder binder, int atOnce) {
    entities.forEach(entity -> order.add(entity.name()));
    new SideBySide(context, atOnce)
        .run(
            entities,
            (entity, executions) -> {
              try {
                load(
                    executions,
                    (wideDates, execution) -> binder.bind(entity, purpose, wideDates, execution),
                    () -> LoadIdentity.of(entity, purpose, context.options()),
                    failure -> true);
              } catch (FloeException e) {
                fail(entity, e);
              }
            });
  }

  /**
   * Runs a step that loads need, as often as {@code floe.retries} allows. If it fails, that is
   * recorded as the entity's failure.
   */
  public <T> Optional<T> prepare(Entity entity, Supplier<T> step) {
    Tries tries = new Tries(context);
    while (true) {
      try {
        return Optional.of(step.get());
      } catch (FloeException e) {
        Optional<FloeException> last = tries.awaitNext(e);
        if (last.isPresent()) {
          fail(
              entity,
              recordUnbound(
                  LoadIdentity.of(entity, LoadPlan.Purpose.RUN, context.options()),
                  tries,
                  last.get()));
          return Optional.empty();
        }
      }
    }
  }

  /** Throws if any entity did not load. As in Floe, a failure outranks an abort. */
  public void checkAllLoaded() {
    List<FloeException> all =
        List.copyOf(order).stream().map(failures::get).filter(Objects::nonNull).toList();
    if (all.isEmpty()) {
      return;
    }
    FloeException worst =
        all.stream()
            .filter(failure -> failure.code() != ErrorCode.LOAD_ABORTED)
            .findFirst()
            .orElse(all.get(0));
    throw ended.size() < 2
        ? worst
        : worst.after(
            "%s of %s entities did not load, and floe.last_run has each one's error: %s"
                .formatted(
                    all.size(),
                    ended.size(),
                    records().stream()
                            .filter(record -> record.progress().status().isFailure())
                            .map(record -> record.entity() + " " + record.progress().status())
                            .limit(MOST_NAMED)
                            .collect(joining(", "))
                        + (all.size() > MOST_NAMED ? " and more" : "")));
  }

  /**
   * Binds and loads, and starts again as often as {@code floe.retries} allows. Returns how it
   * ended, or throws with the run's id and the target's state.
   *
   * @param binding takes what {@link Binder#bind} does of an earlier try
   * @param identity asked for only if it cannot be bound
   * @param isRecorded whether a failure to bind counts as a run
   */
  public RunRecord load(
      BiFunction<Set<String>, Execution, LoadPlan> binding,
      Supplier<LoadIdentity> identity,
      Predicate<FloeException> isRecorded) {
    return load(context::newExecution, binding, identity, isRecorded);
  }

  private RunRecord load(
      Supplier<Execution> executions,
      BiFunction<Set<String>, Execution, LoadPlan> binding,
      Supplier<LoadIdentity> identity,
      Predicate<FloeException> isRecorded) {
    Tries tries = new Tries(context);
    while (true) {
      try (Execution execution = executions.get()) {
        LoadPlan plan;
        try {
          plan = binding.apply(tries.wideDates(), execution);
        } catch (FloeException e) {
          FloeException last = tries.awaitNext(e).orElse(null);
          if (last == null) {
            continue;
          }
          throw isRecorded.test(last) || !tries.isFirst()
              ? recordUnbound(identity.get(), tries, last)
              : last;
        }
        Optional<RunRecord> record = new Load(plan, this, tries, execution).run();
        if (record.isPresent()) {
          return record.get();
        }
      }
    }
  }

  /** Records a load that could not be bound, and returns the failure as it was recorded. */
  private FloeException recordUnbound(LoadIdentity identity, Tries tries, FloeException cause) {
    RunRecorder recorder =
        new RunRecorder(this, identity, identity.options().publish(), List.of(), tries.start());
    context.warnIfFails(recorder::start, "The run is not on record.");
    FloeException told = recorder.failed(cause, TargetState.UNTOUCHED, false);
    recorder.store();
    recorder.close(Optional.empty(), Report.Details.NONE);
    return told;
  }

  @Override
  public void close() {

    context.warnIfFails(() -> log.end(records()), "The run's summary was not written.");
    listener.runEnded(records());
  }

  /** One load at a time, since those of a mirror would all find the same tables. */
  synchronized void sweepAlone(Recovery recovery) {
    recovery.sweep(false);
  }

  /** For a time that is compared with those of other machines. */
  Instant byTheLedgersClock(Instant local) {
    return local.plus(clockOffset.get());
  }

  private Duration readClockOffset() {
    Instant theirs = context.ledger().now();
    return Duration.between(Instant.now(), theirs);
  }

  RunContext context() {
    return context;
  }

  /** Absent if its loads are staged in this process. */
  Optional<Workers> workers() {
    return workers;
  }

  RunLog log() {
    return log;
  }

  void started(RunRecord record) {
    listener.started(record);
  }

  void ended(RunRecord record, Optional<LoadPlan> plan) {
    listener.ended(record, plan);
    order.add(record.entity());
    ended.put(record.entity(), record);
  }

  private void fail(Entity entity, FloeException failure) {
    if (context.cancellation().isCancelled()) {
      throw failure;
    }
    failures.put(entity.name(), failure);
  }

  /** The start in UTC, and a random suffix. */
  private static String newId() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replace(':', '-')
        + "-"
        + UUID.randomUUID().toString().substring(0, 8);
  }
}
