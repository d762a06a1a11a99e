package io.floe.gate.rule;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Counts a load's rows and violations so far. It is read on the gate's thread, or once that has
 * ended.
 */
public final class Tally {
  private final Map<Broken, Long> counts = new LinkedHashMap<>();
  private final Map<List<String>, Long> keysInTarget = new HashMap<>();
  private long rows;
  private long rejected;
  private long passedOver;
  private long replayed;
  private long rejectedAgain;

  /** A rule that was broken, and what that did. */
  public record Broken(Violation violation, Severity severity) {}

  /** All its counts, as plain values for another process. */
  public record Copy(
      List<Count<Broken>> broken,
      List<Count<List<String>>> keysInTarget,
      long rows,
      long rejected,
      long passedOver,
      long replayed,
      long rejectedAgain) {}

  /** How often that has occurred. */
  public record Count<T>(T of, long times) {}

  public Copy copy() {
    return new Copy(
        listed(counts), listed(keysInTarget), rows, rejected, passedOver, replayed, rejectedAgain);
  }

  public void add(Copy other) {
    other.broken.forEach(count -> counts.merge(count.of, count.times, Long::sum));
    other.keysInTarget.forEach(count -> keysInTarget.merge(count.of, count.times, Long::sum));
    rows += other.rows;
    rejected += other.rejected;
    passedOver += other.passedOver;
    replayed += other.replayed;
    rejectedAgain += other.rejectedAgain;
  }

  public long rows() {
    return rows;
  }

  public long rejected() {
    return rejected;
  }

  /** The rows that an incremental append read again. They are not among the {@link #rows}. */
  public long passedOver() {
    return passedOver;
  }

  /**
   * The rows that the limits on rejected rows are held against: all that were read, but for the
   * replayed ones.
   */
  long limitedRows() {
    return rows + passedOver - replayed;
  }

  /** The rejected ones among those. */
  long limitedRejects() {
    return rejected - rejectedAgain;
  }

  public Map<Broken, Long> counts() {
    return Collections.unmodifiableMap(counts);
  }

  /** The violations that keep their rows out. */
  public Map<Broken, Long> errors() {
    return Maps.filterKeys(counts(), broken -> broken.severity != Severity.WARN);
  }

  public Map<Broken, Long> warnings() {
    return Maps.filterKeys(counts(), broken -> broken.severity == Severity.WARN);
  }

  public long duplicates(List<String> key) {
    Violation rule = Violation.unique(key);
    return counts.entrySet().stream()
        .filter(count -> count.getKey().violation.from(Optional.empty()).equals(rule))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  /** How many of a key's duplicates were of rows in the target. */
  public long foundInTarget(List<String> key) {
    return keysInTarget.getOrDefault(key, 0L);
  }

  /** Such as {@code not_null(email) in 2 rows, unique(id) in 1 row}. */
  public static String describe(Map<Broken, Long> counts) {
    return counts.entrySet().stream()
        .map(
            count ->
                count.getKey().violation.isOfTheLoad()
                    ? "the assertion " + count.getKey().violation
                    : count.getKey().violation + " in " + rowCount(count.getValue()))
        .collect(joining(", "));
  }

  public static String rowCount(long count) {
    return count + (count == 1 ? " row" : " rows");
  }

  public void addRows(int read, int keptOut) {
    rows += read;
    rejected += keptOut;
  }

  /** They are among the rows too. */
  public void addReplayed(int read, int keptOut) {
    replayed += read;
    rejectedAgain += keptOut;
  }

  public void addPassedOver(int reread) {
    passedOver += reread;
  }

  public void add(Broken broken, int violations) {
    counts.merge(broken, (long) violations, Long::sum);
  }

  void addInTarget(List<String> key, int found) {
    keysInTarget.merge(key, (long) found, Long::sum);
  }

  private static <T> List<Count<T>> listed(Map<T, Long> counts) {
    return counts.entrySet().stream()
        .map(count -> new Count<>(count.getKey(), count.getValue()))
        .toList();
  }
}
