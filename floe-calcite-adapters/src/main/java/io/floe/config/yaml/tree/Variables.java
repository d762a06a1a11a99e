package io.floe.config.yaml.tree;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import io.floe.config.ConnectionString;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Replaces {@code ${NAME}} and <code>{{name}}</code> in one pass, so a value is never rescanned.
 */
public final class Variables {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\$\\{|\\$\\{(?!!)([^{}]*)}|\\{\\{\\s*([A-Za-z_][\\w.-]*)\\s*}}");

  private final Map<String, String> properties;
  private final Map<String, String> environment;
  private final Map<String, String> templates = new HashMap<>();
  private final Set<String> used = new HashSet<>();
  private final Set<String> secrets = new HashSet<>();

  /** By a variable's name, the texts that its value has gone into. */
  private final SetMultimap<String, String> expansions = HashMultimap.create();

  public Variables(Map<String, String> properties, Map<String, String> environment) {
    this.properties = properties;
    this.environment = environment;
  }

  /** Whether the text is wholly written out, with no variable in it. */
  public static boolean isLiteral(String text) {
    return REFERENCE.matcher(text).results().allMatch(match -> match.group().equals("$${"));
  }

  /** Whether the text holds a <code>${NAME}</code>, whose value may differ from run to run. */
  public static boolean varies(String text) {
    return REFERENCE.matcher(text).results().anyMatch(match -> match.group(1) != null);
  }

  /** Text that expands to the given one. */
  public static String escape(String text) {
    String escaped = text.replace("${", "$${");
    if (!isLiteral(escaped)) {
      throw FloeException.unsupported(
          "Writing " + text + " into a configuration, where {{name}} is a variable,",
          "Rename it in a view");
    }
    return escaped;
  }

  /** Reads a value now. If it needs a variable that is not set, only asking for it fails. */
  public static <T> Supplier<T> deferringUnset(Supplier<T> reading) {
    try {
      T value = reading.get();
      return () -> value;
    } catch (FloeException e) {
      if (e.code() != ErrorCode.UNSET_VARIABLE) {
        throw e;
      }
      return () -> {
        throw e;
      };
    }
  }

  public void define(String name, String value) {
    templates.put(name, value);
  }

  public boolean wasUsed(String name) {
    return used.contains(name);
  }

  public void addSecret(String secret) {
    secrets.add(secret);
  }

  public Redactor redactor() {
    return new Redactor(secrets);
  }

  /** The variables that were used, but for those that hold a secret or a part of one. */
  public Map<String, String> withoutSecrets() {
    List<String> hidden = redactor().secrets();
    return Maps.filterEntries(
        Maps.toMap(expansions.keySet(), name -> requireNonNull(lookUp(name))),
        variable ->
            hidden.stream()
                .noneMatch(
                    secret ->
                        variable.getValue().contains(secret)
                            || (secret.contains(variable.getValue())
                                && expansions.get(variable.getKey()).stream()
                                    .anyMatch(text -> text.contains(secret)))));
  }

  public String expand(String text) {
    return expand(text, this::valueOf);
  }

  /** As {@link #expand}, keeping each value inside its own ODBC attribute. */
  public String expandConnectionString(String text) {
    return expand(
        text,
        match -> {
          String before = text.substring(0, match.start()).stripTrailing();
          String after = text.substring(match.end()).stripLeading();
          String value = valueOf(match);
          if (before.endsWith("=") && (after.isEmpty() || after.startsWith(";"))) {
            value = ConnectionString.escape(value);
          } else if (before.endsWith("={") && after.startsWith("}")) {
            value = value.replace("}", "}}");
          }
          return value;
        });
  }

  private String expand(String text, Function<MatchResult, String> values) {
    String expanded =
        REFERENCE.matcher(text).replaceAll(match -> Matcher.quoteReplacement(values.apply(match)));
    REFERENCE
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .filter(Objects::nonNull)
        .forEach(name -> expansions.put(name.strip(), expanded));
    return expanded;
  }

  private @Nullable String lookUp(String name) {
    return properties.getOrDefault(name, environment.get(name));
  }

  private String valueOf(MatchResult match) {
    if (match.group(1) == null && match.group(2) == null) {
      return "${";
    }
    String name = requireNonNullElse(match.group(1), match.group(2)).strip();
    String value = match.group(1) == null ? template(name) : variable(name);
    if (Redactor.namesASecret(name)) {
      secrets.add(value);
    }
    return value;
  }

  private String template(String name) {
    String value = templates.get(name);
    if (value == null) {
      throw new FloeException(
          ErrorCode.UNSET_VARIABLE,
          "The variable {{" + name + "}} is not set",
          "Define it in env.vars or env.file");
    }
    return value;
  }

  private String variable(String name) {
    used.add(name);
    String value = lookUp(name);
    if (value == null) {
      throw new FloeException(
          ErrorCode.UNSET_VARIABLE,
          "The variable ${" + name + "} is not set",
          "Set it in the environment or as a connection property, then connect again");
    }
    return value;
  }
}
