package io.floe.gate.rule;

import com.google.common.collect.Lists;
import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import io.floe.gate.cast.ColumnCast;
import io.floe.type.ColumnValues;
import java.util.BitSet;
import java.util.List;

/** One of an entity's {@code checks}, ready to run. */
public record CheckRule(String name, Severity severity, Test test) implements Rule {

  @Override
  public List<Violation> violations() {
    return List.of(Violation.check(name));
  }

  /** A predicate over cast rows. */
  @FunctionalInterface
  public interface Test {
    /**
     * The rows for which it is FALSE or throws. The columns are those of {@link Contract#checked}.
     */
    BitSet failing(List<ColumnValues> columns, int rows);
  }

  @Override
  public Judge start(Context context) {
    return (batch, findings) ->
        findings.add(
            Violation.check(name),
            severity,
            test.failing(Lists.transform(batch.columns(), ColumnCast::cells), batch.rows()));
  }
}
