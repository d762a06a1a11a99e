package io.floe.load;

import com.google.common.collect.Comparators;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.RunRecord;
import io.floe.load.probe.KeyCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Decides whether one load starts again: after a failure, as {@code floe.retries} allows, for its
 * {@link KeyCheck}, or with another plan for its target.
 */
final class Tries {
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private static final int MOST_READS = 10;

  private final RunContext context;
  private final Instant start = RunRecord.now();
  private final Set<String> wideDates = new HashSet<>();
  private int failed;
  private int binds = 1;
  private int reads = 1;
  private Optional<Set<String>> replaced = Optional.empty();

  Tries(RunContext context) {
    this.context = context;
  }

  /** Of the first try. */
  Instant start() {
    return start;
  }

  boolean isFirst() {
    return failed == 0 && reads == 1 && binds == 1;
  }

  /** The columns in which a date was beyond a Date32. */
  Set<String> wideDates() {
    return Set.copyOf(wideDates);
  }

  /** For a load whose target another has created or changed while it waited for its turn. */
  void bindAgain() {
    if (binds++ >= MOST_READS + wideDates.size()) {
      throw new FloeException(
          ErrorCode.TARGET_CHANGED,
          "The target was altered each time that the load had been planned",
          "Run the statement again when nothing else alters the table");
    }
  }

  /**
   * As below, for a load that may have stopped for the dates in those columns. That is no failure.
   */
  Optional<FloeException> awaitNext(FloeException failure, Set<String> tooNarrow) {
    if (context.cancellation().isCancelled() || !wideDates.addAll(tooNarrow)) {
      return awaitNext(failure);
    }
    binds++;
    return Optional.empty();
  }

  /** The partitions that the last read had rows for, if it is to be read again for them. */
  Optional<Set<String>> replaced() {
    return replaced;
  }

  void readAgain(Set<String> partitions) {
    if (reads++ == MOST_READS) {
      throw new FloeException(
          ErrorCode.LOAD_ABORTED,
          "The source was read %s times, and each time rows that repeat a key of the target changed which partitions are replaced"
              .formatted(MOST_READS),
          "Overwrite the whole table, or take those keys out of the source");
    }
    if (replaced.isEmpty()) {
      context
          .warnings()
          .accept(
              ErrorCode.LOAD_RESTARTED.warning(
                  "The source was read again, to find the rows whose keys are in partitions that stay."));
    }
    replaced = Optional.of(partitions);
  }

  /**
   * Returns the failure that ends the load, or nothing once it is time for the next try. The target
   * must be untouched.
   */
  Optional<FloeException> awaitNext(FloeException failure) {
    int allowed = context.options().retries();
    if (!failure.fault().passing() || failed == allowed) {
      return Optional.of(failure);
    }
    try {
      context
          .cancellation()
          .pause(Comparators.min(Duration.ofSeconds(1L << Math.min(failed, 6)), LONGEST_PAUSE));
    } catch (FloeException cancelled) {
      return Optional.of(cancelled);
    }
    failed++;
    context
        .warnings()
        .accept(
            ErrorCode.LOAD_RESTARTED.warning(
                "The load started again after try %s of %s failed. %s"
                    .formatted(failed, allowed + 1, failure.problem())));
    return Optional.empty();
  }
}
