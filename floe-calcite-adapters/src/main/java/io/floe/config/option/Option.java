package io.floe.config.option;

import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One {@code floe.*} option.
 *
 * @param fallback its default; empty if it has none
 * @param valid the values that it takes, in words
 * @param parser returns empty for a bad value
 */
public record Option<T>(
    String name, String fallback, String valid, Function<String, Optional<T>> parser) {
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,12}(?:\\.\\d+)?) *(?:([kmgt])(i?))?b?");
  private static final long LEAST_MEMORY = 8_000_000;

  public static final Option<Severity> SEVERITY =
      new Option<>(
          "floe.severity",
          "abort",
          "warn, reject or abort",
          text -> Keywords.parse(Severity.class, text));
  static final Option<String> ENTITY =
      new Option<>("floe.entity", "", "an entity's name", Optional::of);
  static final Option<Boolean> DRY_RUN = flag("floe.dry_run", false);
  public static final Option<Boolean> ALLOW_EMPTY = flag("floe.allow_empty", false);
  public static final Option<PublishMode> PUBLISH =
      new Option<>(
          "floe.publish",
          "auto",
          "auto, staged or direct",
          text -> Keywords.parse(PublishMode.class, text));
  public static final Option<OverwriteScope> OVERWRITE =
      new Option<>(
          "floe.overwrite",
          "table",
          "table or partitions",
          text -> Keywords.parse(OverwriteScope.class, text));
  static final Option<Boolean> REBUILD_VIEWS = flag("floe.rebuild_views", false);
  static final Option<String> RUN_ID =
      new Option<>(
          "floe.run_id",
          "",
          "up to 128 letters, digits, dots, underscores and dashes",
          text -> Optional.of(text).filter(id -> id.matches("[\\w.-]{1,128}")));
  static final Option<String> LOAD_KEY =
      new Option<>(
          "floe.load_key",
          "",
          "a text that is not blank",
          text -> Optional.of(text).filter(key -> !key.isBlank()));
  static final Option<Integer> BATCH_ROWS =
      new Option<>(
          "floe.batch_rows",
          "65535",
          "a whole number from 1",
          text -> Optional.ofNullable(Ints.tryParse(text.strip())).filter(rows -> rows > 0));
  static final Option<Long> MEMORY_LIMIT =
      new Option<>(
          "floe.memory_limit", "1GiB", "a size from 8MB, such as '512MiB' or '2GiB'", Option::size);
  private static final int MOST_RETRIES = 100;
  static final Option<Integer> RETRIES =
      new Option<>(
          "floe.retries",
          "0",
          "a whole number from 0 to " + MOST_RETRIES,
          text ->
              Optional.ofNullable(Ints.tryParse(text.strip()))
                  .filter(tries -> tries >= 0 && tries <= MOST_RETRIES));
  private static final int MOST_AT_ONCE = 64;
  static final Option<Integer> PARALLELISM =
      new Option<>(
          "floe.parallelism",
          String.valueOf(Math.min(4, Runtime.getRuntime().availableProcessors())),
          "a whole number from 1 to " + MOST_AT_ONCE,
          text ->
              Optional.ofNullable(Ints.tryParse(text.strip()))
                  .filter(count -> count >= 1 && count <= MOST_AT_ONCE));
  static final Option<Boolean> FULL_REFRESH = flag("floe.full_refresh", false);
  static final Option<Boolean> PUSHDOWN = flag("floe.pushdown", true);

  /** The options that a session may hold. The others identify a single load. */
  static final List<Option<?>> LASTING =
      List.of(
          SEVERITY,
          ENTITY,
          DRY_RUN,
          ALLOW_EMPTY,
          PUBLISH,
          OVERWRITE,
          REBUILD_VIEWS,
          BATCH_ROWS,
          MEMORY_LIMIT,
          PUSHDOWN,
          RETRIES,
          PARALLELISM,
          FULL_REFRESH);

  private static final List<Option<?>> ALL =
      Stream.concat(LASTING.stream(), Stream.of(RUN_ID, LOAD_KEY)).toList();

  static Option<?> named(String name) {
    return ALL.stream()
        .filter(option -> option.name.equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new FloeException(
                    ErrorCode.BAD_OPTION,
                    "There is no option "
                        + name
                        + "; options are named floe.<name> or clickhouse.<setting>",
                    Spelling.suggest(name, ALL.stream().map(Option::name).toList())));
  }

  T parse(String text) {
    return parser
        .apply(text)
        .orElseThrow(
            () ->
                new FloeException(
                    ErrorCode.BAD_OPTION, name + " cannot be '" + text + "'", "Use " + valid));
  }

  private static Option<Boolean> flag(String name, boolean fallback) {
    return new Option<>(name, String.valueOf(fallback), "true or false", Keywords::parseFlag);
  }

  private static Optional<Long> size(String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (!size.matches()) {
      return Optional.empty();
    }
    int power =
        size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
    double unit = Math.pow(Strings.isNullOrEmpty(size.group(3)) ? 1000 : 1024, power);
    return Optional.of((long) (Double.parseDouble(size.group(1)) * unit))
        .filter(bytes -> bytes >= LEAST_MEMORY);
  }
}
