package io.floe.config;

import io.floe.type.TimePattern;
import java.util.List;
import java.util.Optional;

/**
 * How an old system writes one column's values.
 *
 * @param patterns of a date or a time, in the order of trying
 * @param nullValues the texts that stand for NULL, whatever the column's type
 * @param outOfRange absent if the entity's setting applies
 */
public record ValueFormat(
    List<TimePattern> patterns,
    Optional<Separators> separators,
    List<String> nullValues,
    Optional<OutOfRange> outOfRange) {
  public static final ValueFormat PLAIN =
      new ValueFormat(List.of(), Optional.empty(), List.of(), Optional.empty());

  /** The marks in a number's text. */
  public record Separators(char decimal, Optional<Character> grouping) {}

  /** Whether a value means something else here than it does to its source. */
  public boolean reinterprets() {
    return !patterns.isEmpty() || separators.isPresent() || !nullValues.isEmpty();
  }
}
