package io.floe.config.option;

import static java.util.stream.Collectors.joining;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Splits and writes a table's name such as {@code odbc.orders}. Only a part with a dot or a quote
 * in it needs double quotes.
 */
public final class DottedName {
  private static final Pattern PART =
      Pattern.compile("\\G\\s*+(?:\"((?:[^\"]|\"\")++)\"\\s*+|([^.\"]++))(?:\\.(?!\\z)|\\z)");

  private DottedName() {}

  public static List<String> parts(String written) {
    List<MatchResult> parts = PART.matcher(written).results().toList();
    if (parts.isEmpty() || parts.get(parts.size() - 1).end() < written.length()) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "'" + written + "' is no table's name",
          "Write <connection>.<table>, with double quotes around a part that has a dot");
    }
    return parts.stream()
        .map(
            part ->
                part.group(1) == null ? part.group(2).strip() : part.group(1).replace("\"\"", "\""))
        .toList();
  }

  /** As a statement would have it. */
  public static String of(List<String> parts) {
    return parts.stream()
        .map(part -> part.matches("[A-Za-z_]\\w*") ? part : '"' + part.replace("\"", "\"\"") + '"')
        .collect(joining("."));
  }
}
