package io.floe.gate.rule;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.cast.ColumnCast;
import io.floe.type.ColumnValues;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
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

  /**
   * Throws if one whose severity is abort has failed. It is for the last read of the source, whose
   * rows are those to be published.
   */
  public static void checkAll(Tally tally) {
    Map<Tally.Broken, Long> failed =
        Maps.filterKeys(tally.errors(), broken -> broken.violation().isOfTheLoad());
    if (!failed.isEmpty()) {
      throw new FloeException(
          ErrorCode.LOAD_ABORTED,
          "The accepted rows, %s in all, fail %s"
              .formatted(tally.rows() - tally.rejected(), Tally.describe(failed)),
          "Check the source and floe.rejected. To load the rows all the same, give the assertion the severity warn");
    }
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
