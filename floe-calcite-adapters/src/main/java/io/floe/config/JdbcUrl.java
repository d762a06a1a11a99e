package io.floe.config;

import io.floe.error.Redactor;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JDBC URL. It prints as no more than its start, as it may hold secrets. */
public record JdbcUrl(String reveal) {
  private static final Pattern START = Pattern.compile("jdbc:[\\w.+-]+:");
  private static final Pattern PARAMETER =
      Pattern.compile("[?&;:(,]([\\w. -]++)=(\\{(?:[^}]++|}})*+}|[^&;]*+)");

  /** As in {@code //user:password@host}, and Oracle's {@code :user/password@host}. */
  private static final Pattern LOGIN =
      Pattern.compile("(?://[^:/?;@]*+:|^jdbc:oracle:\\w++:[^/@]*+/)([^?;]*)@");

  public static boolean isOne(String text) {
    return START.matcher(text).lookingAt();
  }

  public static List<String> secretsIn(String url) {
    return Stream.concat(
            PARAMETER
                .matcher(url)
                .results()
                .filter(match -> Redactor.namesASecret(match.group(1)))
                .map(match -> match.group(2)),
            LOGIN.matcher(url).results().map(match -> match.group(1)))
        .filter(secret -> !secret.isEmpty())
        .toList();
  }

  @Override
  public String toString() {
    return START.matcher(reveal).results().findFirst().orElseThrow().group() + "...";
  }
}
