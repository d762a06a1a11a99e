package io.floe.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Takes secrets out of text that the driver did not write, such as a database's message. */
public final class Redactor {
  private static final Pattern SECRET_NAME = Pattern.compile("(?i)pwd|passw|secret|token|api_?key");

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

  /** Whether a variable, an attribute or a parameter of that name is taken to hold a secret. */
  public static boolean namesASecret(String name) {
    return SECRET_NAME.matcher(name).find();
  }

  /** For a process that must take out the same. */
  public List<String> secrets() {
    return secrets;
  }

  public String redact(String text) {
    String redacted = text;
    for (String secret : secrets) {
      redacted = redacted.replace(secret, "***");
    }
    return redacted;
  }
}
