package io.floe.source.driver;

import io.floe.batch.Cancellation;
import io.floe.batch.Worker;
import io.floe.config.ConnectionConfig;
import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Holds a login to {@code connect_timeout}. Many drivers ignore a limit of their own, and JDBC has
 * only one for the whole JVM.
 */
public final class TimedLogin {
  /** Lets a driver that keeps to the limit give its own reason. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private TimedLogin() {}

  /** A connection that opens too late is closed. */
  public static <C> C open(
      ConnectionConfig.ReadOnly config, Supplier<C> login, Consumer<C> closer) {
    Duration timeout = config.options().connectTimeout();
    Cancellation limit = new Cancellation();
    try (Cancellation.Registration unused = limit.timeLimit(timeout);
        Worker worker = new Worker("login", limit, Optional.of(GRACE))) {
      return worker.call(login, closer);
    } catch (FloeException e) {
      if (e.code() != ErrorCode.TIMED_OUT) {
        throw e;
      }
      throw new FloeException(
          ErrorCode.CONNECTION_FAILED,
          "The connection %s could not be opened within %s ms"
              .formatted(config.name(), timeout.toMillis()),
          "Check that the server can be reached from here, or raise the connection's connect_timeout",
          new DatabaseFault(0, true, ""));
    }
  }
}
