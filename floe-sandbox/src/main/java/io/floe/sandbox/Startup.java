package io.floe.sandbox;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** Waits for a server that has just been launched. */
final class Startup {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  /** A request that fails until the server answers. */
  interface Probe {
    void run() throws IOException;
  }

  private Startup() {}

  /** Throws with the server's log if it ends or takes too long. */
  static void await(String name, BooleanSupplier isAlive, Path log, Probe probe)
      throws IOException {
    Instant deadline = Instant.now().plus(LIMIT);
    while (true) {
      try {
        probe.run();
        return;
      } catch (IOException e) {
        if (!isAlive.getAsBoolean() || Instant.now().isAfter(deadline)) {
          throw new IOException(name + " did not start: " + Files.readString(log), e);
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
      }
    }
  }
}
