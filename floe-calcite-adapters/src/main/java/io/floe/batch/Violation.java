package io.floe.batch;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A rule that a row broke, with the rule name and the message that Floe uses.
 *
 * @param column the target's name for it, {@code [a,b]} for a key of several, or null for a check
 * @param source the query's name for the column, if BY NAME took it from another
 * @param reason what did not fit, with no value
 */
public record Violation(
    String rule,
    @Nullable String column,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String source,
    String message,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String reason) {
  public static final String TARGET_CONSTRAINT = "target_constraint";
  private static final String ASSERTION_FAILED = "assertion failed";

  public Violation(String rule, @Nullable String column, @Nullable String source, String message) {
    this(rule, column, source, message, null);
  }

  public static Violation notNull(String column) {
    return new Violation("not_null", column, null, "required value missing");
  }

  public static Violation castError(String column) {
    return new Violation("cast_error", column, null, "invalid value for target type");
  }

  public static Violation ambiguousTime(String column, ZoneId zone) {
    return new Violation(
        "cast_error", column, null, "the clocks of " + zone + " skip or repeat this time");
  }

  public static Violation precisionLoss(String column) {
    return new Violation("precision_loss", column, null, "digits lost to the target's precision");
  }

  public static Violation outOfRange(String column) {
    return new Violation("out_of_range", column, null, "beyond the target's range");
  }

  public static Violation unique(List<String> key) {
    return key.size() == 1
        ? new Violation("unique", key.get(0), null, "duplicate value")
        : new Violation("unique", "[" + String.join(",", key) + "]", null, "duplicate key");
  }

  public static Violation targetConstraint(@Nullable String column) {
    return new Violation(TARGET_CONSTRAINT, column, null, "refused by the target table");
  }

  public static Violation reference(String name, List<String> columns) {
    return new Violation(name, unique(columns).column, null, "not found in the referenced table");
  }

  public static Violation check(String name) {
    return new Violation(name, null, null, "check failed");
  }

  public static Violation assertion(String name) {
    return new Violation(name, null, null, ASSERTION_FAILED);
  }

  /** Whether it is about all of a load's rows, and none in particular. */
  @JsonIgnore
  public boolean isOfTheLoad() {
    return message.equals(ASSERTION_FAILED);
  }

  public Violation from(Optional<String> sourceName) {
    return new Violation(rule, column, sourceName.orElse(null), message, reason);
  }

  public Violation because(@Nullable String why) {
    return new Violation(rule, column, source, message, why);
  }

  @Override
  public String toString() {
    return column == null ? rule : rule + "(" + column + ")";
  }
}
