package io.floe.gate.rule;

import io.floe.batch.Violation;
import io.floe.config.EntityRules;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/**
 * Aborts a load that rejects more than {@code max_rejected_rows} or {@code max_rejected_ratio}.
 *
 * @param seesAllRows false in a task, whose ratio says nothing of the load's
 */
public record RejectLimitRule(EntityRules limits, boolean seesAllRows) implements Rule {
  @Override
  public String name() {
    return "max_rejected";
  }

  @Override
  public List<Violation> violations() {
    return List.of();
  }

  @Override
  public Judge start(Context context) {
    Tally tally = context.tally();
    return new Judge() {
      @Override
      public void judge(CastBatch batch, Findings findings) {}

      @Override
      public void afterBatch() {
        checkCount(tally);
      }

      @Override
      public void finish() {
        if (seesAllRows) {
          checkRatio(tally);
        }
      }
    };
  }

  public void checkCount(Tally tally) {
    Optional<Long> most = limits.maxRejectedRows();
    if (most.isPresent() && tally.limitedRejects() > most.get()) {
      throw overLimit(tally, "max_rejected_rows", most.get().toString());
    }
  }

  /** Once every row is counted. */
  public void checkRatio(Tally tally) {
    Optional<BigDecimal> ratio = limits.maxRejectedRatio();
    BigDecimal read = BigDecimal.valueOf(tally.limitedRows());
    if (ratio.isPresent()
        && BigDecimal.valueOf(tally.limitedRejects()).compareTo(ratio.get().multiply(read)) > 0) {
      throw overLimit(tally, "max_rejected_ratio", ratio.get().toPlainString());
    }
  }

  private static FloeException overLimit(Tally tally, String limit, String value) {
    return new FloeException(
        ErrorCode.LOAD_ABORTED,
        "%s of %s rejected, which is beyond %s, %s: %s"
            .formatted(
                tally.limitedRejects(),
                Tally.rowCount(tally.limitedRows()),
                limit,
                value,
                Tally.describe(tally.errors())),
        "See them in floe.rejected and correct the source, or raise policy." + limit);
  }
}
