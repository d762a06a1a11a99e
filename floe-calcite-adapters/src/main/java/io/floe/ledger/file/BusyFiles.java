package io.floe.ledger.file;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Waits for files on Windows, which cannot replace, move or delete one while a reader or a virus
 * scanner has it open.
 */
final class BusyFiles {
  private static final RetryPolicy<Object> PATIENCE =
      RetryPolicy.builder()
          .handleIf(BusyFiles::isRefusal)
          .withBackoff(Duration.ofMillis(5), Duration.ofMillis(250))
          .withMaxRetries(-1)
          .withMaxDuration(Duration.ofSeconds(10))
          .build();

  private BusyFiles() {}

  /** A step that is safe to repeat. */
  interface Step<T> {
    T run() throws IOException;
  }

  static <T> T patiently(Path file, Step<T> step) throws IOException {
    if (PrivateFiles.isPosix(file)) {
      return step.run();
    }
    try {
      return Failsafe.with(PATIENCE).get(step::run);
    } catch (FailsafeException e) {
      throw e.getCause() instanceof IOException refusal ? refusal : new IOException(e);
    }
  }

  /** For a step that can wait for another time. Returns false if it must. */
  static boolean unlessBusy(Path file, Step<?> step) throws IOException {
    try {
      step.run();
      return true;
    } catch (IOException e) {
      if (PrivateFiles.isPosix(file) || !isRefusal(e)) {
        throw e;
      }
      return false;
    }
  }

  /** Java has no class for a sharing violation. */
  private static boolean isRefusal(Throwable failure) {
    return failure instanceof AccessDeniedException
        || failure.getClass() == FileSystemException.class;
  }
}
