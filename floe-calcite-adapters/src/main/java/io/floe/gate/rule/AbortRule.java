package io.floe.gate.rule;

import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;

/** Aborts a load after the first batch that breaks a rule whose severity is abort. */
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
