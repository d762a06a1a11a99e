package io.floe.gate.rule;

import io.floe.config.option.Severity;
import io.floe.type.Cells;
import java.util.BitSet;
import java.util.List;

/** One of an entity's {@code checks}, ready to run. */
public record CheckRule(String name, Severity severity, Test test) {
  /** A predicate over cast rows. */
  @FunctionalInterface
  public interface Test {
    /**
     * The rows for which it is FALSE or throws. The columns are those of {@link Contract#checked}.
     */
    BitSet failing(List<Cells> columns, int rows);
  }
}
