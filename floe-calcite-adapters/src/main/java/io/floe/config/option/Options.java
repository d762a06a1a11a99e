package io.floe.config.option;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The options set at one level, such as the URL, a session or a statement, or those of several
 * levels merged. Immutable.
 */
public final class Options {
  public static final Options NONE = new Options(Map.of());
  public static final String CLICKHOUSE = "clickhouse.";

  private final Map<String, Setting> settings;

  /** An option's value as written, and the level that set it. */
  public record Setting(String name, String value, String origin) {}

  private Options(Map<String, Setting> settings) {
    this.settings = settings;
  }

  /** Each {@code floe.*} option that has a default. */
  public static Options defaults() {
    Options defaults = NONE;
    for (Option<?> option : Option.LASTING) {
      if (!option.fallback().isEmpty()) {
        defaults = defaults.with(option.name(), option.fallback(), "default");
      }
    }
    return defaults;
  }

  /** The {@code floe.*} and {@code clickhouse.*} entries among connection properties. */
  public static Options among(Map<String, String> properties) {
    Options options = NONE;
    for (Map.Entry<String, String> property : properties.entrySet()) {
      if (isOption(property.getKey())) {
        options = options.with(property.getKey(), property.getValue(), "URL or property");
      }
    }
    return options;
  }

  /** Each {@code floe.*} option of a session, with the values that it takes. */
  public static Map<String, String> descriptions() {
    return Option.LASTING.stream()
        .collect(ImmutableMap.toImmutableMap(Option::name, Option::valid));
  }

  public static boolean isOption(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.startsWith("floe.") || lower.startsWith(CLICKHOUSE);
  }

  /** Refuses a bad name or value, except what only a ClickHouse server can judge. */
  public Options with(String name, String value, String origin) {
    String key = key(name);
    if (!key.startsWith(CLICKHOUSE) && !Option.LASTING.contains(Option.named(key))) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          key + " names one load, so a session cannot hold it",
          "End the statement with SETTINGS " + key + " = '...'");
    }
    return put(key, value, origin);
  }

  /** As {@link #with}, for a statement's SETTINGS, in which a bare name is ClickHouse's. */
  public Options withForStatement(String name, String value) {
    return put(key(name.contains(".") ? name : CLICKHOUSE + name), value, "SETTINGS");
  }

  public Options without(String name) {
    Map<String, Setting> rest = new TreeMap<>(settings);
    rest.remove(key(name));
    return new Options(rest);
  }

  /**
   * Without the token and the batch-scoped values, which mean something only in a load's own
   * inserts.
   */
  public Options withoutBatchValues() {
    Map<String, Setting> rest = new TreeMap<>(settings);
    rest.remove(CLICKHOUSE + "insert_deduplication_token");
    rest.values()
        .removeIf(one -> one.name.startsWith(CLICKHOUSE) && SettingTemplate.isIn(one.value));
    return new Options(rest);
  }

  /** The same, as if that level had set them all. */
  public Options from(String origin) {
    return new Options(
        new TreeMap<>(
            Maps.transformValues(settings, one -> new Setting(one.name, one.value, origin))));
  }

  public Options overriddenBy(Options later) {
    Map<String, Setting> both = new TreeMap<>(settings);
    both.putAll(later.settings);
    return new Options(both);
  }

  /** The settings that the later options do not override, sorted by name. */
  public List<Setting> except(Options later) {
    return settings.values().stream()
        .filter(setting -> !later.settings.containsKey(setting.name))
        .toList();
  }

  /** By name, with the one default that depends on the machine. */
  public Map<String, String> forAnotherMachine() {
    Map<String, String> values = new TreeMap<>(Maps.transformValues(settings, Setting::value));
    values.put(Option.PARALLELISM.name(), String.valueOf(parallelism()));
    return values;
  }

  /** The other way. */
  public static Options ofAnotherMachine(Map<String, String> values) {
    Options options = NONE;
    for (Map.Entry<String, String> value : values.entrySet()) {
      options = options.withForStatement(value.getKey(), value.getValue());
    }
    return options;
  }

  public Severity severity() {
    return valueOf(Option.SEVERITY);
  }

  public Optional<String> entity() {
    return get(Option.ENTITY);
  }

  public boolean dryRun() {
    return valueOf(Option.DRY_RUN);
  }

  public boolean allowEmpty() {
    return valueOf(Option.ALLOW_EMPTY);
  }

  public PublishMode publish() {
    return valueOf(Option.PUBLISH);
  }

  public OverwriteScope overwrite() {
    return valueOf(Option.OVERWRITE);
  }

  public boolean rebuildViews() {
    return valueOf(Option.REBUILD_VIEWS);
  }

  public Optional<String> runId() {
    return get(Option.RUN_ID);
  }

  public Optional<String> loadKey() {
    return get(Option.LOAD_KEY);
  }

  public int batchRows() {
    return valueOf(Option.BATCH_ROWS);
  }

  public long memoryLimit() {
    return valueOf(Option.MEMORY_LIMIT);
  }

  public int retries() {
    return valueOf(Option.RETRIES);
  }

  public int parallelism() {
    return valueOf(Option.PARALLELISM);
  }

  public boolean fullRefresh() {
    return valueOf(Option.FULL_REFRESH);
  }

  public boolean pushdown() {
    return valueOf(Option.PUSHDOWN);
  }

  /** The ClickHouse settings, without their prefix and sorted by name. */
  public Map<String, String> clickHouseSettings() {
    Map<String, String> own = new TreeMap<>();
    settings.forEach(
        (name, setting) -> {
          if (name.startsWith(CLICKHOUSE)) {
            own.put(name.substring(CLICKHOUSE.length()), setting.value);
          }
        });
    return own;
  }

  private Options put(String key, String value, String origin) {
    if (key.startsWith(CLICKHOUSE)) {
      SettingsGuard.check(key.substring(CLICKHOUSE.length()), value);
    } else {
      Option.named(key).parse(value);
    }
    return overriddenBy(new Options(Map.of(key, new Setting(key, value, origin))));
  }

  private <T> Optional<T> get(Option<T> option) {
    return Optional.ofNullable(settings.get(option.name())).map(Setting::value).map(option::parse);
  }

  private <T> T valueOf(Option<T> option) {
    return get(option).orElseGet(() -> option.parse(option.fallback()));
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
