package io.floe.config;

import com.google.common.collect.ImmutableMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The options that were set at one level, or at several laid over each other. Immutable. */
public final class Options {
  public static final Options NONE = new Options(Map.of());
  public static final String CLICKHOUSE = "clickhouse.";

  private static final long DEFAULT_MEMORY_LIMIT = 1L << 30;
  private static final int DEFAULT_BATCH_ROWS = 65_535;

  private final Map<String, String> values;

  private Options(Map<String, String> values) {
    this.values = values;
  }

  /** The {@code floe.*} and {@code clickhouse.*} entries among connection properties. */
  public static Options among(Map<String, String> properties) {
    Options options = NONE;
    for (Map.Entry<String, String> property : properties.entrySet()) {
      if (isOption(property.getKey())) {
        options = options.with(property.getKey(), property.getValue());
      }
    }
    return options;
  }

  /** Each {@code floe.*} option, with the values that it takes. */
  public static Map<String, String> descriptions() {
    return Option.ALL.stream().collect(ImmutableMap.toImmutableMap(Option::name, Option::valid));
  }

  static boolean isOption(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.startsWith("floe.") || lower.startsWith(CLICKHOUSE);
  }

  /** Refuses a bad name or value, except what only a ClickHouse server can judge. */
  public Options with(String name, String value) {
    String key = key(name);
    if (key.startsWith(CLICKHOUSE)) {
      SettingsGuard.check(key.substring(CLICKHOUSE.length()), value);
    } else {
      Option.named(key).parse(value);
    }
    return overriddenBy(new Options(Map.of(key, value)));
  }

  public Options without(String name) {
    Map<String, String> rest = new TreeMap<>(values);
    rest.remove(key(name));
    return new Options(rest);
  }

  public Options overriddenBy(Options later) {
    Map<String, String> both = new TreeMap<>(values);
    both.putAll(later.values);
    return new Options(both);
  }

  public Optional<Severity> severity() {
    return get(Option.SEVERITY);
  }

  public Optional<String> entity() {
    return get(Option.ENTITY);
  }

  public int batchRows() {
    return get(Option.BATCH_ROWS).orElse(DEFAULT_BATCH_ROWS);
  }

  public long memoryLimit() {
    return get(Option.MEMORY_LIMIT).orElse(DEFAULT_MEMORY_LIMIT);
  }

  public boolean pushdown() {
    return get(Option.PUSHDOWN).orElse(true);
  }

  /** By ClickHouse's own names, in order. */
  public Map<String, String> clickHouseSettings() {
    Map<String, String> settings = new TreeMap<>();
    values.forEach(
        (name, value) -> {
          if (name.startsWith(CLICKHOUSE)) {
            settings.put(name.substring(CLICKHOUSE.length()), value);
          }
        });
    return settings;
  }

  private <T> Optional<T> get(Option<T> option) {
    return Optional.ofNullable(values.get(option.name())).map(option::parse);
  }

  private static String key(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (!lower.startsWith(CLICKHOUSE)) {
      return Option.named(lower).name();
    }
    // Built-in settings are in lower case; custom ones, such as SQL_tenant, keep theirs.
    String setting = name.substring(CLICKHOUSE.length());
    return setting.startsWith("SQL_") || setting.startsWith("custom_")
        ? CLICKHOUSE + setting
        : lower;
  }
}
