package io.floe.config.sync;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;

/**
 * The watermark of an incremental entity: the column by which a run resumes, and how far it looks
 * back.
 *
 * @param column the target's name for it
 * @param number the lookback on a column of numbers
 * @param period with the duration, the lookback on a column of dates or timestamps
 */
public record Watermark(String column, BigDecimal number, Period period, Duration duration) {
  public boolean looksBackInTime() {
    return !period.isZero() || !duration.isZero();
  }
}
