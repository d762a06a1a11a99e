package io.floe.type;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The values that databases keep among their dates, timestamps and decimals, though none of these
 * types can express them. They are in ascending order.
 */
public enum SpecialValue {
  NEGATIVE_INFINITY("-infinity"),
  ZERO_DATE("0000-00-00( 00:00:00(\\.0+)?)?"),
  INFINITY("\\+?infinity"),
  NAN("NaN");

  private final Pattern spelling;

  SpecialValue(String spelling) {
    this.spelling = Pattern.compile(spelling, Pattern.CASE_INSENSITIVE);
  }

  /** Absent if no column of that kind has such a value. */
  public static Optional<SpecialValue> parse(String text, ColumnType.Kind kind) {
    boolean isTime = kind == ColumnType.Kind.DATE || kind == ColumnType.Kind.TIMESTAMP;
    return Arrays.stream(values())
        .filter(
            value -> isTime ? value != NAN : kind == ColumnType.Kind.DECIMAL && value != ZERO_DATE)
        .filter(value -> value.spelling.matcher(text).matches())
        .findFirst();
  }

  /** As its database writes it in a column of that type. */
  public String text(ColumnType type) {
    String infinity = type.kind() == ColumnType.Kind.DECIMAL ? "Infinity" : "infinity";
    return switch (this) {
      case NEGATIVE_INFINITY -> "-" + infinity;
      case INFINITY -> infinity;
      case NAN -> "NaN";
      case ZERO_DATE ->
          "0000-00-00"
              + (type.kind() == ColumnType.Kind.DATE ? "" : " 00:00:00")
              + (type.scale() == 0 || type.scale() > 6 ? "" : "." + "0".repeat(type.scale()));
    };
  }
}
