package io.floe.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column's PII strategy.
 *
 * @param text the pattern of {@code mask}, or the value of {@code redact}
 * @param hash throws if its key is in a variable that is not set
 */
public record Mask(Strategy strategy, String text, Supplier<HashFunction> hash) {
  private static final Pattern TOKEN = Pattern.compile("\\{(first|last)(\\d{1,9})}");

  /** As Floe names them. */
  public enum Strategy {
    HASH,
    MASK,
    REDACT,
    NULLIFY,
    DROP
  }

  public Mask(Strategy strategy, String text) {
    this(strategy, text, Hashing::sha256);
  }

  public static boolean hasToken(String pattern) {
    return TOKEN.matcher(pattern).find();
  }

  /** The masked form of a UTF-8 value. Null for {@code nullify} and {@code drop}. */
  public @Nullable String apply(byte[] value, int length) {
    return switch (strategy) {
      case HASH -> hash.get().hashBytes(value, 0, length).toString();
      case MASK -> fill(new String(value, 0, length, UTF_8).codePoints().toArray());
      case REDACT -> text;
      case NULLIFY, DROP -> null;
    };
  }

  /** The end of the value is taken first, so the two parts never overlap. */
  private String fill(int[] value) {
    int last = Math.min(size("last"), value.length);
    int first = Math.min(size("first"), value.length - last);
    return TOKEN
        .matcher(text)
        .replaceAll(
            token ->
                Matcher.quoteReplacement(
                    token.group(1).equals("first")
                        ? new String(value, 0, first)
                        : new String(value, value.length - last, last)));
  }

  private int size(String kind) {
    return TOKEN
        .matcher(text)
        .results()
        .filter(token -> token.group(1).equals(kind))
        .mapToInt(token -> Integer.parseInt(token.group(2)))
        .findFirst()
        .orElse(0);
  }
}
