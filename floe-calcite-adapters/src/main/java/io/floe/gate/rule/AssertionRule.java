package io.floe.gate.rule;

import com.google.common.collect.Lists;
import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import io.floe.gate.cast.ColumnCast;
import io.floe.type.ColumnValues;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/**
 * One of an entity's {@code assertions}: a predicate over all accepted rows. It comes after every
 * rule that rejects.
 */
public record AssertionRule(String name, Severity severity, Supplier<Test> tests) implements Rule {
  /** Works the predicate out for one load. */
  public interface Test extends AutoCloseable {
    /** Takes those rows of a batch. The columns are those of {@link Contract#checked}. */
    void add(List<ColumnValues> columns, BitSet rows);

    /** Comes after the last batch. */
    boolean holds();

    @Override
    void close();
  }

  @Override
  public List<Violation> violations() {
    return List.of(Violation.assertion(name));
  }

  @Override
  public Judge start(Context context) {
    Test test = tests.get();
    return new Judge() {
      @Override
      public void judge(CastBatch batch, Findings findings) {
        BitSet accepted = findings.rows(Severity.REJECT);
        accepted.flip(0, batch.rows());
        test.add(Lists.transform(batch.columns(), ColumnCast::cells), accepted);
      }

      @Override
      public void finish() {
        if (!test.holds()) {
          context.tally().add(new Tally.Broken(Violation.assertion(name), severity), 1);
        }
      }

      @Override
      public void close() {
        test.close();
      }
    };
  }
}
