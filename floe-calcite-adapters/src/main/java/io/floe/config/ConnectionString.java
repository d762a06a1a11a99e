package io.floe.config;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import io.floe.error.Redactor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An ODBC connection string. It prints as no more than its driver's name, as it holds secrets. */
public final class ConnectionString {
  private static final Pattern ATTRIBUTE =
      Pattern.compile("\\G[;\\s]*+([^=;]++)=\\s*+(\\{(?:[^}]++|}})*+}(?=\\s*(?:;|\\z))|[^;]*+)");

  /** Each value as written, braces included: some drivers take them literally. */
  private final Map<String, String> attributes;

  private ConnectionString(Map<String, String> attributes) {
    this.attributes = attributes;
  }

  /** Empty unless the text is a list of {@code name=value}. */
  public static Optional<ConnectionString> parse(String text) {
    ConnectionString parsed = new ConnectionString(new LinkedHashMap<>());
    Matcher attribute = ATTRIBUTE.matcher(text);
    int end = 0;
    while (attribute.find()) {
      parsed = parsed.withWritten(attribute.group(1).strip(), attribute.group(2).strip());
      end = attribute.end();
    }
    return end > 0 && text.substring(end).matches("[;\\s]*")
        ? Optional.of(parsed)
        : Optional.empty();
  }

  /** Adds braces only where they are needed, since some drivers keep them. */
  public static String escape(String value) {
    return CharMatcher.anyOf(";{}").matchesAnyOf(value)
        ? "{" + value.replace("}", "}}") + "}"
        : value;
  }

  public Optional<String> get(String name) {
    return attributes.entrySet().stream()
        .filter(attribute -> attribute.getKey().equalsIgnoreCase(name))
        .map(attribute -> unescape(attribute.getValue()))
        .findFirst();
  }

  /** Replaces an attribute, since drivers disagree on which of two wins. */
  public ConnectionString with(String name, String value) {
    return withWritten(name, escape(value));
  }

  /** The whole string with its secrets, for the driver manager alone. */
  public String reveal() {
    return Joiner.on(';').withKeyValueSeparator('=').join(attributes);
  }

  public List<String> secrets() {
    return attributes.entrySet().stream()
        .filter(attribute -> Redactor.namesASecret(attribute.getKey()))
        .flatMap(attribute -> Stream.of(attribute.getValue(), unescape(attribute.getValue())))
        .filter(secret -> !secret.isEmpty())
        .toList();
  }

  @Override
  public String toString() {
    return get("Driver")
        .map(driver -> "driver '" + driver + "'")
        .or(() -> get("DSN").map(dsn -> "DSN '" + dsn + "'"))
        .orElse("the default DSN");
  }

  private ConnectionString withWritten(String name, String written) {
    Map<String, String> changed = new LinkedHashMap<>(attributes);
    changed.keySet().removeIf(name::equalsIgnoreCase);
    changed.put(name, written);
    return new ConnectionString(changed);
  }

  private static String unescape(String written) {
    return written.startsWith("{") && written.endsWith("}")
        ? written.substring(1, written.length() - 1).replace("}}", "}")
        : written;
  }
}
