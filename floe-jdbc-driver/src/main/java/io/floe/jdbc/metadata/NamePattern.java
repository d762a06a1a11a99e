package io.floe.jdbc.metadata;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A filter on the names that a metadata call lists.
 *
 * @param isBroad whether the caller is browsing, and has no one name in mind
 */
public record NamePattern(Predicate<String> test, boolean isBroad) {
  public static final NamePattern ANY = new NamePattern(name -> true, true);

  private static final NamePattern NONE = new NamePattern(name -> false, false);
  private static final Pattern PART = Pattern.compile("(?s)\\\\([%_\\\\])|%+|.");

  /** % and _ are wildcards unless a backslash precedes them, and null is any name. */
  public static NamePattern like(@Nullable String pattern) {
    if (pattern == null) {
      return ANY;
    }
    List<String> parts = PART.matcher(pattern).results().map(NamePattern::regexOf).toList();
    return new NamePattern(
        Pattern.compile(String.join("", parts), Pattern.DOTALL).asMatchPredicate(),
        parts.contains(".*"));
  }

  /** Null is any name. */
  public static NamePattern exactly(@Nullable String name) {
    return name == null ? ANY : new NamePattern(name::equals, false);
  }

  /** No schema is in a catalog, so a call that names one finds none. */
  public NamePattern inCatalog(@Nullable String catalog) {
    return like(catalog).matches("") ? this : NONE;
  }

  public boolean matches(String name) {
    return test.test(name);
  }

  private static String regexOf(MatchResult part) {
    if (part.group(1) != null) {
      return Pattern.quote(part.group(1));
    }
    return part.group().startsWith("%")
        ? ".*"
        : part.group().equals("_") ? "." : Pattern.quote(part.group());
  }
}
