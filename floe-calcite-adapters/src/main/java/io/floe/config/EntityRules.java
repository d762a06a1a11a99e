package io.floe.config;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The rules that the gate applies to an entity's rows, and the limits on rejected rows.
 *
 * @param coerces whether a failed cast is NULL and no error
 */
public record EntityRules(
    Schema schema,
    boolean coerces,
    List<String> nullValues,
    OutOfRange outOfRange,
    Optional<Long> maxRejectedRows,
    Optional<BigDecimal> maxRejectedRatio) {
  public static final EntityRules NONE =
      new EntityRules(
          Schema.NONE, false, List.of(), OutOfRange.REJECT, Optional.empty(), Optional.empty());

  /** The same rules, with every column name translated. */
  public EntityRules renamed(UnaryOperator<String> translation) {
    return with(schema.renamed(translation));
  }

  public EntityRules with(Schema other) {
    return new EntityRules(
        other, coerces, nullValues, outOfRange, maxRejectedRows, maxRejectedRatio);
  }
}
