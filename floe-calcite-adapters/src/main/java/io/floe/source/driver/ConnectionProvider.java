package io.floe.source.driver;

import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.error.FloeException;

/** Lends a source's connections, each for one query. */
public final class ConnectionProvider<C> implements AutoCloseable {
  private final Lifecycle<C> lifecycle;
  private final IdleConnection<C> idle;

  /** What happens to a connection around its queries. */
  public interface Lifecycle<C> {
    C open();

    void initialize(C connection, Execution execution);

    /** Comes before an idle connection is used again, and throws if the server has ended it. */
    default void check(C connection) {}

    /** Comes before each query. It throws if the server has ended the connection. */
    void begin(C connection);

    /** Comes after each query. Returns whether the connection may serve another. */
    boolean end(C connection);

    void close(C connection);
  }

  public ConnectionProvider(Lifecycle<C> lifecycle) {
    this.lifecycle = lifecycle;
    this.idle = new IdleConnection<>(lifecycle::close);
  }

  /** A connection that is ready for one query. It goes back when its owner closes. */
  public C lend(Cleanup owner, boolean reusable, Execution execution) {
    C connection = idle.take().filter(this::beginsOrCloses).orElseGet(() -> connect(execution));
    // A cancel that is still on its way would hit the connection's next query.
    owner.own(
        () ->
            idle.give(
                connection,
                reusable && !execution.cancellation().isCancelled() && ends(connection)));
    return connection;
  }

  /** Takes over a connection that has only logged in, so that the next query needs no login. */
  public void adopt(C connection, Execution execution) {
    try (Cleanup opening = new Cleanup()) {
      opening.own(() -> lifecycle.close(connection));
      lifecycle.initialize(connection, execution);
      opening.handOver();
    }
    idle.give(connection, true);
  }

  public void closeIdle() {
    idle.take().ifPresent(lifecycle::close);
  }

  @Override
  public void close() {
    idle.close();
  }

  private C connect(Execution execution) {
    execution.cancellation().check();
    try (Cleanup opening = new Cleanup()) {
      C connection = lifecycle.open();
      opening.own(() -> lifecycle.close(connection));
      lifecycle.initialize(connection, execution);
      lifecycle.begin(connection);
      opening.handOver();
      return connection;
    }
  }

  /** The server may have ended an idle connection. */
  private boolean beginsOrCloses(C connection) {
    try {
      lifecycle.check(connection);
      lifecycle.begin(connection);
      return true;
    } catch (FloeException e) {
      lifecycle.close(connection);
      return false;
    }
  }

  private boolean ends(C connection) {
    try {
      return lifecycle.end(connection);
    } catch (FloeException lost) {
      return false;
    }
  }
}
