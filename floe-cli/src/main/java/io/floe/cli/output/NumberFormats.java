package io.floe.cli.output;

import java.time.Duration;
import java.util.Locale;

/** Formats counts and durations for people, the same in every locale. */
public final class NumberFormats {
  private NumberFormats() {}

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String count(long count, String one, String many) {
    return count(count) + " " + (count == 1 ? one : many);
  }

  static String time(Duration time) {
    if (time.toHours() > 0) {
      return time.toHours() + " h " + time.toMinutesPart() + " min";
    }
    return time.toMinutes() > 0
        ? time.toMinutes() + " min " + time.toSecondsPart() + " s"
        : String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
  }
}
