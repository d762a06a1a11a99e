package io.floe.clickhouse.client;

import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import io.floe.batch.Cancellation;
import io.floe.config.TransportOptions;
import io.floe.error.FloeException;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Retries a step that failed with a temporary error, with backoff. An error that it gives up on is
 * marked as permanent, so nested retries do not multiply.
 */
public record ClickHouseRetries(TransportOptions transport) {
  /** Their pauses add up to about ten seconds, in which a server can restart. */
  private static final int PATIENT_ATTEMPTS = 11;

  private static final int BRIEF_ATTEMPTS = 3;
  private static final int MEMORY_LIMIT_EXCEEDED = 241;

  public <T> T patiently(Cancellation cancellation, Supplier<T> step) {
    return run(policy(PATIENT_ATTEMPTS, stalls()), cancellation, step);
  }

  /** For cleanup, which must not keep a user waiting for a server that is gone. */
  public <T> T briefly(Supplier<T> step) {
    return run(policy(BRIEF_ATTEMPTS, stalls()), new Cancellation(), step);
  }

  /** For a user's query, which is not run again if the server itself refused it. */
  public <T> T reconnecting(Cancellation cancellation, Supplier<T> step) {
    return run(
        policy(PATIENT_ATTEMPTS, stalls())
            .abortOn(failure -> FloeException.from(failure).fault().number() != 0),
        cancellation,
        step);
  }

  void connecting(Cancellation cancellation, Runnable ping) {
    run(
        policy(BRIEF_ATTEMPTS, transport.connectTimeout()),
        cancellation,
        () -> {
          ping.run();
          return true;
        });
  }

  /** Time for two stalls, after which no further attempt starts. */
  private Duration stalls() {
    return transport.timeout().multipliedBy(2).plusSeconds(12);
  }

  private static RetryPolicyBuilder<Object> policy(int attempts, Duration patience) {
    return RetryPolicy.builder()
        .handleIf(
            (Throwable failure) ->
                failure instanceof FloeException known && known.fault().passing())
        .withBackoff(Duration.ofMillis(100), Duration.ofMillis(1400))
        .withJitter(0.25)
        .withMaxAttempts(attempts)
        .withMaxDuration(patience.plusMillis(101));
  }

  private static <T> T run(
      RetryPolicyBuilder<Object> policy, Cancellation cancellation, Supplier<T> step) {
    try {
      return Failsafe.with(policy.build())
          .get(
              (ExecutionContext<T> context) -> {
                cancellation.check();
                try {
                  return step.get();
                } catch (FloeException e) {
                  // Memory is short either for a moment, or for this request every time.
                  throw e.fault().number() == MEMORY_LIMIT_EXCEEDED
                          && context.getAttemptCount() + 1 >= BRIEF_ATTEMPTS
                      ? e.lasting()
                      : cancellation.explain(e);
                }
              });
    } catch (FloeException e) {
      throw e.fault().passing() ? e.lasting() : e;
    } catch (FailsafeException interrupted) {
      throw Cancellation.cancelled();
    }
  }
}
