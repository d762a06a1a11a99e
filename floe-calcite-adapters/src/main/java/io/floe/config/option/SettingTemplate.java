package io.floe.config.option;

import static java.util.Objects.requireNonNullElse;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A ClickHouse setting's value, whose {@code ${! ... }} expressions are resolved anew for each
 * batch. }} that each batch resolves anew.
 */
public final class SettingTemplate {
  private static final String OPENING = "${!";
  private static final Pattern EXPRESSION =
      Pattern.compile(
          "\\$\\{!\\s*+(?:(uuid_v4|run_id|batch_index)\\(\\s*\\)|this\\.([^}]*[^}\\s]))\\s*}");

  private final String text;

  private SettingTemplate(String text) {
    this.text = text;
  }

  public static boolean isIn(String value) {
    return value.contains(OPENING);
  }

  /** The first argument names the setting, for an error. */
  public static SettingTemplate parse(String setting, String value) {
    if (isIn(EXPRESSION.matcher(value).replaceAll(" "))) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "The ClickHouse setting " + setting + " holds a ${! ... } that cannot be resolved",
          "Use ${! uuid_v4() }, ${! run_id() }, ${! batch_index() } or ${! this.<column> }");
    }
    return new SettingTemplate(value);
  }

  /** The columns that it reads, as written. */
  public List<String> columns() {
    return EXPRESSION
        .matcher(text)
        .results()
        .map(match -> match.group(2))
        .filter(Objects::nonNull)
        .toList();
  }

  /** The last argument gives a column's value in the batch's first row. */
  public String resolve(String runId, long batchIndex, UnaryOperator<String> firstRow) {
    return EXPRESSION
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    switch (requireNonNullElse(match.group(1), "this")) {
                      case "uuid_v4" -> UUID.randomUUID().toString();
                      case "run_id" -> runId;
                      case "batch_index" -> String.valueOf(batchIndex);
                      default -> firstRow.apply(match.group(2));
                    }));
  }
}
