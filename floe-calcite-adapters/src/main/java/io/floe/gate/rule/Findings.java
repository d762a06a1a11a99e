package io.floe.gate.rule;

import com.google.common.collect.Iterables;
import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** The rows of one batch that broke each rule, in the order of checking. */
public final class Findings {
  private final List<Map.Entry<Tally.Broken, BitSet>> found = new ArrayList<>();
  private final List<Map.Entry<Tally.Broken, BitSet>> unlisted = new ArrayList<>();

  public void add(Violation violation, Severity severity, BitSet rows) {
    if (!rows.isEmpty()) {
      found.add(Map.entry(new Tally.Broken(violation, severity), rows));
    }
  }

  /** Adds warnings that are counted, but are not among any row's errors. */
  void countOnly(Violation violation, BitSet rows) {
    if (!rows.isEmpty()) {
      unlisted.add(Map.entry(new Tally.Broken(violation, Severity.WARN), rows));
    }
  }

  /** The rows that broke a rule of at least that severity. */
  public BitSet rows(Severity least) {
    BitSet rows = new BitSet();
    found.stream()
        .filter(finding -> finding.getKey().severity().compareTo(least) >= 0)
        .forEach(finding -> rows.or(finding.getValue()));
    return rows;
  }

  public List<Violation> of(int row) {
    return found.stream()
        .filter(finding -> finding.getValue().get(row))
        .map(finding -> finding.getKey().violation())
        .toList();
  }

  public void countInto(Tally tally) {
    Iterables.concat(found, unlisted)
        .forEach(
            finding ->
                tally.add(
                    new Tally.Broken(
                        finding.getKey().violation().because(null), finding.getKey().severity()),
                    finding.getValue().cardinality()));
  }
}
