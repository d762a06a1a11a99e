package io.floe.load;

import com.google.common.base.Suppliers;
import io.floe.clickhouse.commit.Journal;
import io.floe.clickhouse.publish.Publication;
import io.floe.config.WriteMode;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import io.floe.gate.rule.AssertionRule;
import io.floe.gate.rule.Tally;
import io.floe.ledger.LoadKey;
import io.floe.load.plan.LoadPlan;
import io.floe.source.Snapshot;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The last step of a load: changes the target, once. The run, its load key and its watermark are
 * recorded as unknown first, so that a crash never reads as untouched.
 */
final class PublishStep {
  private final LoadPlan plan;
  private final Run run;
  private final RunRecorder recorder;
  private final Publication publication;

  /** Read once, under the table's turn. */
  private final Supplier<Optional<LoadKey>> loadKey;

  private boolean intended;

  PublishStep(LoadPlan plan, Run run, RunRecorder recorder, Publication publication) {
    this.plan = plan;
    this.run = run;
    this.recorder = recorder;
    this.publication = publication;
    this.loadKey =
        Suppliers.memoize(
            () ->
                plan.identity()
                    .options()
                    .loadKey()
                    .map(key -> run.context().ledger().loadKey(plan.target().table(), key)));
  }

  /** Why the load has nothing to do, if that is so. It has the table's turn. */
  Optional<String> reasonToSkip() {
    String target = plan.identity().label();
    return runThatPublishedTheKey()
        .map(earlier -> "run %s has published this load key to %s".formatted(earlier, target))
        .or(
            () ->
                plan.rows()
                    .snapshot()
                    .map(Snapshot::takenAt)
                    .filter(this::isOvertaken)
                    .map(
                        any ->
                            "another run has loaded "
                                + target
                                + " from a later snapshot of its source"));
  }

  /** Its rows would undo that run's, and its keys would have newer rows deleted. */
  private boolean isOvertaken(Instant snapshot) {
    return run.context()
        .ledger()
        .hasLaterSnapshot(plan.target(), plan.identity().name(), run.byTheLedgersClock(snapshot));
  }

  /** Throws if the load key's last try is not settled. */
  private Optional<String> runThatPublishedTheKey() {
    Optional<LoadKey.Use> last = loadKey.get().flatMap(key -> key.lastUse(plan.target()));
    if (last.isPresent() && last.get().targetState() != TargetState.PUBLISHED) {
      throw new FloeException(
          ErrorCode.LOAD_KEY_UNSETTLED,
          "The load key '%s' was last tried by run %s, which left the target's state %s"
              .formatted(
                  loadKey.get().orElseThrow().loadKey(),
                  last.get().runId(),
                  last.get().targetState()),
          "Look for that run's rows in the target. If they are all there, the load is done. Else"
              + " remove any that are, then load with a new key or delete "
              + run.context().ledger().locationOf(loadKey.get().orElseThrow()));
    }
    return last.map(LoadKey.Use::runId);
  }

  /** Does all that can be done before the target changes, once every row is staged. */
  void prepare() {
    Tally tally = recorder.tally();
    AssertionRule.checkAll(tally);
    WriteMode mode = plan.identity().mode();
    if (mode.isOverwrite()
        && tally.rows() == tally.rejected()
        && !plan.identity().options().allowEmpty()
        && !(tally.rows() == 0 && plan.strategy().isTargetEmpty(run.context().cancellation()))) {
      throw new FloeException(
          ErrorCode.LOAD_ABORTED,
          (mode == WriteMode.OVERWRITE
                  ? "The overwrite would leave the table empty: "
                  : "The overwrite has no partition to replace: ")
              + (tally.rows() == 0
                  ? "the query gave no rows"
                  : "every row was rejected: " + Tally.describe(tally.errors())),
          "Check the source. If "
              + (mode == WriteMode.OVERWRITE
                  ? "the table is meant to be empty"
                  : "it may have no rows")
              + ", set floe.allow_empty, or the"
              + " entity's policy.allow_empty, to true");
    }
    publication.prepare();
  }

  void publish(Journal journal) {
    publication.publish(
        steps ->
            run.log()
                .together(
                    () -> {
                      // The steps come first, so that a run which reads as unknown can always be
                      // settled.
                      journal.store(steps);
                      if (!intended) {
                        intend();
                      }
                    }));
    intended = true;
  }

  private void intend() {
    recorder.intendToPublish();
    intended = true;
    storeLoadKey(TargetState.UNKNOWN);
    storeWatermark(TargetState.UNKNOWN);
    plan.rows()
        .snapshot()
        .map(Snapshot::takenAt)
        .filter(any -> plan.purpose() == LoadPlan.Purpose.RUN)
        .ifPresent(
            snapshot ->
                run.log()
                    .storeSnapshot(
                        recorder.record(), plan.target(), run.byTheLedgersClock(snapshot)));
  }

  /** Comes after every load, however it ended. */
  void storeOutcome() {
    if (intended) {
      run.context()
          .warnIfFails(
              () -> storeLoadKey(publication.state()),
              "The load key's outcome is not on record, so its next use is refused.");
      run.context()
          .warnIfFails(
              () -> storeWatermark(publication.state()), "The next run starts where this one did.");
    }
  }

  private void storeLoadKey(TargetState state) {
    loadKey
        .get()
        .ifPresent(key -> run.log().storeLoadKey(key.with(plan.target(), run.id(), state)));
  }

  private void storeWatermark(TargetState state) {
    plan.increment().ifPresent(increment -> increment.store(run.log(), run.id(), state));
  }
}
