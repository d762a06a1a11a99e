package io.floe.sql.local;

import io.floe.gate.Check;
import org.apache.calcite.rel.core.Filter;

/** Turns a check's predicate into what the gate runs. */
public final class Predicates {
  private Predicates() {}

  /** Takes a filter on a scan of the checked columns. */
  public static Check.Test compile(Filter predicate) {
    return VectorPredicate.of(predicate).orElseGet(() -> new RowPredicate(predicate));
  }
}
