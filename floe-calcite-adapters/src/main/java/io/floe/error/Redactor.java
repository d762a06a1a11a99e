package io.floe.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Takes secrets out of text that the driver did not write, such as a database's message. */
public final class Redactor {
  private final List<String> secrets;

  public Redactor(Collection<String> secrets) {
    // Longest first, since one secret may contain another.
    this.secrets =
        secrets.stream()
            .filter(secret -> !secret.isBlank())
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  public String redact(String text) {
    String redacted = text;
    for (String secret : secrets) {
      redacted = redacted.replace(secret, "***");
    }
    return redacted;
  }
}
