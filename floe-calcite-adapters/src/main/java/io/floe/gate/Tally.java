package io.floe.gate;

import static java.util.stream.Collectors.joining;

import io.floe.batch.Violation;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a gate has seen so far. It is read once the gate's thread has ended. */
public final class Tally {
  private final Map<Violation, Long> errors = new LinkedHashMap<>();
  private final Map<Violation, Long> warnings = new LinkedHashMap<>();
  private long rows;
  private long rejected;

  public long rows() {
    return rows;
  }

  public long rejected() {
    return rejected;
  }

  /** The violations of rejected rows. */
  public Map<Violation, Long> errors() {
    return Collections.unmodifiableMap(errors);
  }

  /** The violations that did not keep their rows out. */
  public Map<Violation, Long> warnings() {
    return Collections.unmodifiableMap(warnings);
  }

  /** Such as {@code not_null(email) in 2 rows, unique(id) in 1 row}. */
  public static String describe(Map<Violation, Long> counts) {
    return counts.entrySet().stream()
        .map(count -> count.getKey() + " in " + rowCount(count.getValue()))
        .collect(joining(", "));
  }

  public static String rowCount(long count) {
    return count + (count == 1 ? " row" : " rows");
  }

  void addRows(int read, int keptOut) {
    rows += read;
    rejected += keptOut;
  }

  void add(Violation violation, int asErrors, int asWarnings) {
    if (asErrors > 0) {
      errors.merge(violation, (long) asErrors, Long::sum);
    }
    if (asWarnings > 0) {
      warnings.merge(violation, (long) asWarnings, Long::sum);
    }
  }
}
