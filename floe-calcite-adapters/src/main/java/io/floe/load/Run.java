package io.floe.load;

import static java.util.stream.Collectors.joining;

import io.floe.batch.Execution;
import io.floe.config.Entity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import io.floe.ledger.Report;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The loads of one statement, under one run id. */
public final class Run implements AutoCloseable {
  private final RunContext context;
  private final String id;
  private final RunLog log;
  private final List<RunRecord> ended = new ArrayList<>();

  /** Throws if {@code floe.run_id} is taken. */
  public Run(RunContext context) {
    this.context = context;
    this.id = context.options().runId().orElseGet(Run::newId);
    this.log = context.ledger().newRun(id, context.config().header());
  }

  public String id() {
    return id;
  }

  /** The entities that have ended, whether or not that could be stored. */
  public List<RunRecord> records() {
    return List.copyOf(ended);
  }

  /** Binds and loads each entity, and only then throws if any did not load. */
  public void load(List<Entity> entities, Binder binder) {
    List<FloeException> failures = new ArrayList<>();
    for (Entity entity : entities) {
      try {
        load(
            execution -> binder.bind(entity, execution),
            () -> LoadIdentity.of(entity, context.options()),
            failure -> true);
      } catch (FloeException e) {
        if (context.cancellation().isCancelled()) {
          throw e;
        }
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw worst(failures);
    }
  }

  /**
   * Binds and loads, and starts again as often as {@code floe.retries} allows. Returns how it
   * ended, or throws with the run's id and the target's state.
   *
   * @param identity asked for only if it cannot be bound
   * @param isRecorded whether a failure to bind counts as a run
   */
  public RunRecord load(
      Function<Execution, LoadPlan> binding,
      Supplier<LoadIdentity> identity,
      Predicate<FloeException> isRecorded) {
    Tries tries = new Tries(context);
    while (true) {
      try (Execution execution = context.newExecution()) {
        LoadPlan plan;
        try {
          plan = binding.apply(execution);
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
    recorder.close(Report.Details.NONE);
    return told;
  }

  @Override
  public void close() {

    context.warnIfFails(() -> log.end(records()), "The run's summary was not written.");
  }

  RunContext context() {
    return context;
  }

  RunLog log() {
    return log;
  }

  void ended(RunRecord record) {
    ended.add(record);
  }

  /** As in Floe, a failure outranks an abort. */
  private FloeException worst(List<FloeException> failures) {
    FloeException worst =
        failures.stream()
            .filter(failure -> failure.code() != ErrorCode.LOAD_ABORTED)
            .findFirst()
            .orElse(failures.get(0));
    return ended.size() < 2
        ? worst
        : worst.after(
            "%s of %s entities did not load, and floe.last_run has each one's error: %s"
                .formatted(
                    failures.size(),
                    ended.size(),
                    ended.stream()
                        .filter(record -> record.progress().status().isFailure())
                        .map(record -> record.entity() + " " + record.progress().status())
                        .collect(joining(", "))));
  }

  /** The start in UTC, and a random suffix. */
  private static String newId() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replace(':', '-')
        + "-"
        + UUID.randomUUID().toString().substring(0, 8);
  }
}
