package io.floe.config;

import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import com.google.common.base.Splitter;
import java.util.regex.Pattern;

/** Floe's strategies of {@code normalize_columns}. */
public enum NameStyle {
  SNAKE_CASE,
  CAMEL_CASE,
  LOWER,
  NONE;

  private static final Splitter WORDS = Splitter.onPattern("[^A-Za-z0-9]+").omitEmptyStrings();
  private static final Pattern WORD_START =
      Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

  public String apply(String name) {
    return switch (this) {
      case NONE -> name;
      case LOWER -> Ascii.toLowerCase(name);
      case SNAKE_CASE ->
          Ascii.toLowerCase(
              String.join("_", WORDS.split(WORD_START.matcher(name).replaceAll(" "))));
      case CAMEL_CASE ->
          CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, SNAKE_CASE.apply(name));
    };
  }
}
