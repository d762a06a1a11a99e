package io.floe.source.driver;

import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one idle connection for the next query. Every open query has a connection of its own, so
 * two results can be read side by side and one can be broken off alone.
 */
public final class IdleConnection<C> implements AutoCloseable {
  private final Consumer<C> closer;
  private @Nullable C idle;
  private boolean closed;

  public IdleConnection(Consumer<C> closer) {
    this.closer = closer;
  }

  public synchronized Optional<C> take() {
    Optional<C> taken = Optional.ofNullable(idle);
    idle = null;
    return taken;
  }

  /** Keeps or closes a connection that its user is done with. */
  public void give(C connection, boolean reusable) {
    // A close may block, and so holds no lock.
    if (!reusable || !keeps(connection)) {
      closer.accept(connection);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    take().ifPresent(closer);
  }

  private synchronized boolean keeps(C connection) {
    boolean free = idle == null && !closed;
    if (free) {
      idle = connection;
    }
    return free;
  }
}
