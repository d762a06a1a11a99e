package io.floe.gate.rule;

import com.google.common.collect.Maps;
import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Map;

/**
 * Aborts a load after the first batch that breaks a rule whose severity is abort, or at its end for
 * such an assertion.
 */
record AbortRule(Severity severity) implements Rule {
  @Override
  public String name() {
    return "abort";
  }

  @Override
  public List<Violation> violations() {
    return List.of();
  }

  @Override
  public Judge start(Context context) {
    return new Judge() {
      private boolean isDue;

      @Override
      public void judge(CastBatch batch, Findings findings) {
        isDue = !findings.rows(Severity.ABORT).isEmpty();
      }

      @Override
      public void finish() {
        Map<Tally.Broken, Long> failed =
            Maps.filterKeys(context.tally().errors(), broken -> broken.violation().isOfTheLoad());
        if (!failed.isEmpty()) {
          throw new FloeException(
              ErrorCode.LOAD_ABORTED,
              "The accepted rows, %s in all, fail %s"
                  .formatted(
                      context.tally().rows() - context.tally().rejected(), Tally.describe(failed)),
              "Check the source and floe.rejected. To load the rows all the same, give the assertion the severity warn");
        }
      }

      @Override
      public void afterBatch() {
        if (isDue) {
          throw new FloeException(
              ErrorCode.LOAD_ABORTED,
              "Rows broke a rule whose severity is abort: "
                  + Tally.describe(context.tally().errors()),
              "See them in floe.rejected and correct the source"
                  + (severity == Severity.ABORT
                      ? ", or SET floe.severity = 'reject' to load the other rows"
                      : ""));
        }
      }
    };
  }
}
