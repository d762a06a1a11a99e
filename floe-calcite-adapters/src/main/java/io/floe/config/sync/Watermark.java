package io.floe.config.sync;

import java.math.BigDecimal;

/**
 * The watermark of an incremental entity: the column by which a run resumes, and how far it looks
 * back.
 *
 * @param column the target's name for it
 * @param number the lookback on a column of numbers
 * @param time the lookback on a column of dates or timestamps
 */
public record Watermark(String column, BigDecimal number, TimeSpan time) {}
