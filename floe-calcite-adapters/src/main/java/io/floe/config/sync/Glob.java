package io.floe.config.sync;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;

/** A name in any letter case, in which {@code *} stands for any characters. */
public record Glob(String text) {
  public boolean isExact() {
    return !text.contains("*");
  }

  public boolean matches(String name) {
    if (isExact()) {
      return text.equalsIgnoreCase(name);
    }
    List<String> parts = Splitter.on('*').splitToList(text.toLowerCase(Locale.ROOT));
    String lower = name.toLowerCase(Locale.ROOT);
    String last = parts.get(parts.size() - 1);
    int next = lower.startsWith(parts.get(0)) ? parts.get(0).length() : -1;
    for (String part : parts.subList(1, parts.size() - 1)) {
      int found = next < 0 ? -1 : lower.indexOf(part, next);
      next = found < 0 ? -1 : found + part.length();
    }
    return next >= 0 && lower.endsWith(last) && next <= lower.length() - last.length();
  }

  /** Whether some name with that beginning could match. */
  public boolean mayStartWith(String prefix) {
    int fixed = isExact() ? prefix.length() : Math.min(prefix.length(), text.indexOf('*'));
    return text.regionMatches(true, 0, prefix, 0, fixed);
  }
}
