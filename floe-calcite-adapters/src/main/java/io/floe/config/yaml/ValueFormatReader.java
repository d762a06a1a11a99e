package io.floe.config.yaml;

import io.floe.config.DeclaredType;
import io.floe.config.OutOfRange;
import io.floe.config.ValueFormat;
import io.floe.config.option.Keywords;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.type.TimePattern;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the keys of a declared column that say how its source writes values. */
final class ValueFormatReader {
  private static final Set<DeclaredType> DATES =
      EnumSet.of(DeclaredType.DATE, DeclaredType.DATETIME);
  private static final Set<DeclaredType> NOT_NUMBERS =
      EnumSet.of(
          DeclaredType.STRING,
          DeclaredType.BOOLEAN,
          DeclaredType.DATE,
          DeclaredType.DATETIME,
          DeclaredType.TIME);

  private ValueFormatReader() {}

  static ValueFormat read(YamlSection column, DeclaredType type) {
    String reason = "the column's type is " + Keywords.of(type);
    if (!DATES.contains(type)) {
      column.forbid(
          type == DeclaredType.TIME ? List.of("out_of_range") : List.of("format", "out_of_range"),
          reason);
    }
    if (NOT_NUMBERS.contains(type)) {
      column.forbid(List.of("decimal_separator", "grouping_separator"), reason);
    }
    return new ValueFormat(
        column.get("format").map(value -> patterns(value, type)).orElse(List.of()),
        separators(column),
        column.list("null_values").stream().map(YamlValue::text).toList(),
        column.get("out_of_range").map(value -> value.choice(OutOfRange.class)));
  }

  private static List<TimePattern> patterns(YamlValue value, DeclaredType type) {
    if (value.oneOrMore().isEmpty()) {
      throw value.invalid("the list is empty", "List at least one pattern, or remove it");
    }
    return value.oneOrMore().stream()
        .map(item -> pattern(item, type == DeclaredType.TIME))
        .toList();
  }

  private static TimePattern pattern(YamlValue value, boolean ofTime) {
    String remedy =
        "Write a pattern such as "
            + (ofTime ? "HH:mm:ss" : "dd/MM/yyyy HH:mm:ss")
            + ". Letter case counts: yyyy is the year, MM the month, dd the day, HH the hour and mm the minute";
    TimePattern pattern;
    try {
      pattern = new TimePattern(value.text());
    } catch (IllegalArgumentException e) {
      throw value.invalid("'" + value.text() + "' is not a pattern: " + e.getMessage(), remedy);
    }
    if (!pattern.isWhole(ofTime)) {
      throw value.invalid(
          "'"
              + pattern
              + "' does not give "
              + (ofTime ? "a time of day alone" : "a whole date, or a whole date and time"),
          remedy);
    }
    return pattern;
  }

  private static Optional<ValueFormat.Separators> separators(YamlSection column) {
    Optional<Character> decimal = column.get("decimal_separator").map(ValueFormatReader::separator);
    Optional<Character> grouping =
        column.get("grouping_separator").map(ValueFormatReader::separator);
    if (grouping.equals(Optional.of(decimal.orElse('.')))) {
      throw column
          .require("grouping_separator")
          .invalid(
              "it is also the decimal separator",
              "Set decimal_separator to another mark, such as ','");
    }
    return decimal
        .or(() -> grouping)
        .map(any -> new ValueFormat.Separators(decimal.orElse('.'), grouping));
  }

  private static char separator(YamlValue value) {
    if (!value.text().matches("[^-+\\p{L}\\p{N}]") || value.text().length() != 1) {
      throw value.invalid(
          "a separator is one character that is no letter, digit or sign",
          "Write it in quotes, such as ',' or ' '");
    }
    return value.text().charAt(0);
  }
}
