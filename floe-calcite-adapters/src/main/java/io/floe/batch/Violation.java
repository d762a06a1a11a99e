package io.floe.batch;

import java.util.List;

/**
 * A rule that a row broke, in Floe's words.
 *
 * @param column the target's name for it, or {@code [a,b]} for a key of several
 */
public record Violation(String rule, String column, String message) {
  public static Violation notNull(String column) {
    return new Violation("not_null", column, "required value missing");
  }

  public static Violation castError(String column) {
    return new Violation("cast_error", column, "invalid value for target type");
  }

  public static Violation precisionLoss(String column) {
    return new Violation("precision_loss", column, "digits lost to the target's precision");
  }

  public static Violation unique(List<String> key) {
    return key.size() == 1
        ? new Violation("unique", key.get(0), "duplicate value")
        : new Violation("unique", "[" + String.join(",", key) + "]", "duplicate key");
  }

  @Override
  public String toString() {
    return rule + "(" + column + ")";
  }
}
