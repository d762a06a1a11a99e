package io.floe.config;

import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One {@code floe.*} option.
 *
 * @param valid the values that it takes, in words
 * @param parser gives nothing for a bad value
 */
record Option<T>(String name, String valid, Function<String, Optional<T>> parser) {
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,12}(?:\\.\\d+)?) *(?:([kmgt])(i?))?b?");
  private static final long LEAST_MEMORY = 8_000_000;

  static final Option<Severity> SEVERITY =
      new Option<>(
          "floe.severity", "warn, reject or abort", text -> Words.parse(Severity.class, text));
  static final Option<String> ENTITY =
      new Option<>("floe.entity", "an entity's name", Optional::of);
  static final Option<Integer> BATCH_ROWS =
      new Option<>(
          "floe.batch_rows",
          "a whole number from 1",
          text -> Optional.ofNullable(Ints.tryParse(text.strip())).filter(rows -> rows > 0));
  static final Option<Long> MEMORY_LIMIT =
      new Option<>(
          "floe.memory_limit", "a size from 8MB, such as '512MiB' or '2GiB'", Option::size);
  static final Option<Boolean> PUSHDOWN = flag("floe.pushdown");

  static final List<Option<?>> ALL = List.of(SEVERITY, ENTITY, BATCH_ROWS, MEMORY_LIMIT, PUSHDOWN);
  private static final Set<String> UNBUILT =
      Set.of("floe.dry_run", "floe.allow_empty", "floe.publish", "floe.run_id", "floe.load_key");

  static Option<?> named(String name) {
    if (UNBUILT.contains(name)) {
      throw FloeException.unsupported("The option " + name, "Leave it out");
    }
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

  private static Option<Boolean> flag(String name) {
    return new Option<>(name, "true or false", Words::parseFlag);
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
