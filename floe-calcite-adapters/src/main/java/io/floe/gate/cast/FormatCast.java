package io.floe.gate.cast;

import static com.google.common.base.Strings.nullToEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import io.floe.config.ValueFormat;
import io.floe.type.Cell;
import io.floe.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a date or a number by its column's declared format. A value that its source has typed as
 * such passes unchanged.
 */
final class FormatCast implements Cast {
  /** The marks that people write in one another's place. */
  private static final List<String> ALIKE = List.of(" \u00a0\u202f\u2009", "'\u2019");

  private final ValueFormat format;
  private final Optional<Pattern> number;
  private final Cell whole = new Cell();

  FormatCast(ValueFormat format) {
    this.format = format;
    this.number = format.separators().map(FormatCast::numberOf);
  }

  @Override
  public CastOutcome apply(Cell cell) {
    return CastOutcome.exactIf(
        format.patterns().isEmpty()
            ? number.isEmpty() || readNumber(cell, number.get())
            : readTime(cell));
  }

  /** Why a value failed, in words that hold none of it. */
  String reason() {
    return format
        .separators()
        .map(
            marks ->
                "not a number with the decimal separator '"
                    + marks.decimal()
                    + "' and "
                    + marks
                        .grouping()
                        .map(mark -> "groups of three digits between '" + mark + "'")
                        .orElse("no groups"))
        .orElseGet(
            () ->
                "not a valid date or time in the format "
                    + Joiner.on(" or ").join(format.patterns()));
  }

  private boolean readTime(Cell cell) {
    return switch (cell.form()) {
      case DATE, TIMESTAMP, TIME -> true;
      case TEXT -> readTime(textOf(cell), false, cell);
      case EXACT, WIDE, FLOAT32, FLOAT64 -> {
        whole.copyFrom(cell);
        yield NumberCasts.toInteger(whole, ColumnType.signed(64))
            && readTime(Long.toString(whole.number()), true, cell);
      }
      default -> false;
    };
  }

  private boolean readTime(String text, boolean wasNumber, Cell cell) {
    return format.patterns().stream().anyMatch(pattern -> pattern.read(text, wasNumber, cell));
  }

  /**
   * Rewrites the text as SQL writes a number. One with no digit, such as NaN, is left to the cast.
   */
  private static boolean readNumber(Cell cell, Pattern number) {
    if (cell.form() != Cell.Form.TEXT) {
      return true;
    }
    String text = textOf(cell);
    Matcher parts = number.matcher(text);
    if (!parts.matches()) {
      return CharMatcher.inRange('0', '9').matchesNoneOf(text);
    }
    String fraction = parts.group("fraction");
    cell.setText(
        parts.group("sign")
            + parts.group("minus")
            + CharMatcher.inRange('0', '9').retainFrom(parts.group("whole"))
            + (fraction == null ? "" : "." + fraction)
            + nullToEmpty(parts.group("exponent")));
    return true;
  }

  /**
   * A first group that starts with 0 is a fraction in another notation. SAP and COBOL write the
   * minus last.
   */
  private static Pattern numberOf(ValueFormat.Separators marks) {
    String grouped =
        marks
            .grouping()
            .map(
                mark ->
                    "[1-9]\\d{0,2}(?:["
                        + Pattern.quote(
                            ALIKE.stream()
                                .filter(alike -> alike.indexOf(mark) >= 0)
                                .findFirst()
                                .orElse(mark.toString()))
                        + "]\\d{3})++|")
            .orElse("");
    return Pattern.compile(
        "(?<sign>[-+]?)(?<whole>%s\\d*+)(?:%s(?<fraction>\\d*+))?(?<exponent>[eE][-+]?\\d++)?(?<minus>-?)"
            .formatted(grouped, Pattern.quote(String.valueOf(marks.decimal()))));
  }

  private static String textOf(Cell cell) {
    return CharMatcher.whitespace().trimFrom(new String(cell.bytes(), 0, cell.length(), UTF_8));
  }
}
