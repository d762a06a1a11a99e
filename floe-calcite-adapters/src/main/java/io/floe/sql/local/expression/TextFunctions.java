package io.floe.sql.local.expression;

import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.math.LongMath;
import org.apache.calcite.linq4j.function.Strict;

/**
 * The text functions that generated code calls, which order and count by code points. Positions
 * start at 1.
 */
public final class TextFunctions {
  private static final int SURROGATES = Character.MAX_SURROGATE + 1 - Character.MIN_SURROGATE;
  private static final int UPPER_UNITS = Character.MAX_VALUE + 1 - Character.MIN_SURROGATE;

  private TextFunctions() {}

  /** Moves surrogates above the other characters, so that Java's order is that of code points. */
  @Strict
  public static String orderKey(String text) {
    return rotateUpperUnits(text, UPPER_UNITS - SURROGATES);
  }

  @Strict
  public static String fromOrderKey(String key) {
    return rotateUpperUnits(key, SURROGATES);
  }

  @Strict
  public static String unpadded(String text) {
    return CharMatcher.is(' ').trimTrailingFrom(text);
  }

  @Strict
  public static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  @Strict
  public static int position(String part, String text) {
    int index = text.indexOf(part);
    return index < 0 ? 0 : text.codePointCount(0, index) + 1;
  }

  /**
   * Calcite's own _ does not match a line end, and its % may take exponential time. An empty escape
   * is none.
   */
  @Strict
  public static boolean like(String text, String pattern, String escape) {
    Preconditions.checkArgument(length(escape) <= 1);
    int at = 0;
    int next = 0;
    // Where to go on if the last % must take one more character.
    int retryAt = -1;
    int retryNext = 0;
    while (at < text.length() || next < pattern.length()) {
      boolean escaped = !escape.isEmpty() && pattern.startsWith(escape, next);
      int place = escaped ? next + escape.length() : next;
      Preconditions.checkArgument(!escaped || place < pattern.length());
      int wanted = place < pattern.length() ? pattern.codePointAt(place) : -1;
      if (wanted == '%' && !escaped) {
        retryAt = at;
        retryNext = ++next;
      } else if (at < text.length()
          && ((wanted == '_' && !escaped) || wanted == text.codePointAt(at))) {
        at = text.offsetByCodePoints(at, 1);
        next = place + Character.charCount(wanted);
      } else if (retryAt >= 0 && retryAt < text.length()) {
        retryAt = text.offsetByCodePoints(retryAt, 1);
        at = retryAt;
        next = retryNext;
      } else {
        return false;
      }
    }
    return true;
  }

  @Strict
  public static String substring(String text, long start, long count) {
    Preconditions.checkArgument(count >= 0);
    long length = length(text);
    int first = (int) Math.min(length, Math.max(1, start) - 1);
    int end = (int) Math.min(length, Math.max(1, LongMath.saturatedAdd(start, count)) - 1);
    return text.substring(text.offsetByCodePoints(0, first), text.offsetByCodePoints(0, end));
  }

  /** A negative count leaves that many out at the other end, here and in {@link #right}. */
  @Strict
  public static String left(String text, long count) {
    return substring(text, 1, count < 0 ? Math.max(0, length(text) + count) : count);
  }

  @Strict
  public static String right(String text, long count) {
    return substring(text, (count < 0 ? 0 : length(text)) - count + 1, Long.MAX_VALUE);
  }

  private static String rotateUpperUnits(String text, int distance) {
    if (CharMatcher.inRange(Character.MIN_SURROGATE, Character.MAX_VALUE).matchesNoneOf(text)) {
      return text;
    }
    char[] units = text.toCharArray();
    for (int i = 0; i < units.length; i++) {
      if (units[i] >= Character.MIN_SURROGATE) {
        units[i] =
            (char)
                (Character.MIN_SURROGATE
                    + (units[i] - Character.MIN_SURROGATE + distance) % UPPER_UNITS);
      }
    }
    return new String(units);
  }
}
