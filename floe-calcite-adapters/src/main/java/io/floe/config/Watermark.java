package io.floe.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;

/**
 * What makes an entity's runs incremental.
 *
 * @param column of the target
 * @param number the lookback on a column of numbers
 * @param period with the duration, the lookback on a column of dates or timestamps
 */
public record Watermark(String column, BigDecimal number, Period period, Duration duration) {
  public boolean looksBackInTime() {
    return !period.isZero() || !duration.isZero();
  }
}
