package io.floe.sql.local.check;

import io.floe.gate.rule.CheckRule;
import org.apache.calcite.rel.core.Filter;

/** Compiles the SQL predicate of an entity's check into a test that the gate runs. */
public final class CheckCompiler {
  private CheckCompiler() {}

  /** Takes a filter on a scan of the checked columns. */
  public static CheckRule.Test compile(Filter predicate) {
    return VectorPredicate.of(predicate).orElseGet(() -> new RowPredicate(predicate));
  }
}
