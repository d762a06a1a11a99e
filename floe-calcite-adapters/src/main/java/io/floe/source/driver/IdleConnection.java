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
  public synchronized void give(C connection, boolean reusable) {
    if (reusable && idle == null && !closed) {
      idle = connection;
    } else {
      closer.accept(connection);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    take().ifPresent(closer);
  }
}
