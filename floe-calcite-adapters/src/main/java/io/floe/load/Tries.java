package io.floe.load;

import com.google.common.collect.Comparators;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.RunRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Decides whether one load starts again after a failure, as {@code floe.retries} allows. */
final class Tries {
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private final RunContext context;
  private final Instant start = RunRecord.now();
  private int failed;

  Tries(RunContext context) {
    this.context = context;
  }

  /** Of the first try. */
  Instant start() {
    return start;
  }

  boolean isFirst() {
    return failed == 0;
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
