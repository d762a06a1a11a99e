package io.floe.cli.output;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the progress that goes into a log file: each new entity and stage, and else one a minute.
 */
final class ProgressThrottle {
  private static final Duration INTERVAL = Duration.ofMinutes(1);

  private @Nullable Progress last;

  boolean admits(Progress next) {
    if (last == null) {
      last = new Progress(next.at(), List.of(), false);
    }
    boolean changed = next.stage() != last.stage() || !next.name().equals(last.name());
    // Every gap around an entity reads as connecting, also the one after the last. That is no
    // news until it lasts.
    boolean due =
        (changed && next.stage() != Progress.Stage.CONNECTING)
            || !next.at().isBefore(last.at().plus(INTERVAL));
    if (due) {
      last = next;
    }
    return due;
  }
}
