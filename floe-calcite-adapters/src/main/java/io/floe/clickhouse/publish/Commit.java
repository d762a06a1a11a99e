package io.floe.clickhouse.publish;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The one request that changes a target. It is never cancelled, and is sent again only when
 * evidence shows that it had no effect.
 */
final class Commit {
  private final ClickHouseServer server;
  private final Cancellation cancellation;
  private TargetState state = TargetState.UNTOUCHED;

  /**
   * One try.
   *
   * @param evidence takes the query's id, once its answer is lost or tells nothing
   */
  record Attempt(String sql, Function<String, TargetState> evidence) {}

  Commit(ClickHouseServer server, Cancellation cancellation) {
    this.server = server;
    this.cancellation = cancellation;
  }

  TargetState state() {
    return state;
  }

  /** For a load that has nothing to change. */
  void skip() {
    state = TargetState.PUBLISHED;
  }

  void run(Supplier<Attempt> attempts) {
    server.retrying(cancellation, () -> send(attempts.get()));
  }

  private TargetState send(Attempt attempt) {
    String queryId = ClickHouseServer.newQueryId();
    state = TargetState.UNKNOWN;
    try {
      server.once(attempt.sql, queryId, new Cancellation());
      state = TargetState.PUBLISHED;
    } catch (FloeException failure) {
      state =
          ClickHouseServer.didNothing(failure)
              ? TargetState.UNTOUCHED
              : settle(attempt, queryId, failure);
      if (state != TargetState.PUBLISHED) {
        throw state == TargetState.UNTOUCHED ? failure : failure.lasting();
      }
    }
    return state;
  }

  private static TargetState settle(Attempt attempt, String queryId, FloeException failure) {
    try {
      return attempt.evidence.apply(queryId);
    } catch (FloeException e) {
      throw e.after(failure.problem() + " Looking for its effect failed too").lasting();
    }
  }
}
