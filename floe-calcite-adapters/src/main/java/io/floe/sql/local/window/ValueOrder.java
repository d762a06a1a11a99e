package io.floe.sql.local.window;

import com.google.common.base.Strings;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.jspecify.annotations.Nullable;

/**
 * Compares values and rows in the order of standard SQL, in which text goes by code points and NaN
 * is above every number.
 */
final class ValueOrder {
  private ValueOrder() {}

  /** For two values of one type. */
  @SuppressWarnings("unchecked")
  static int compare(Object first, Object second) {
    if (first instanceof String text) {
      return compare(text, (String) second);
    }
    if (first instanceof Double || first instanceof Float) {
      // Adding 0 turns -0 into 0.
      return Double.compare(
          ((Number) first).doubleValue() + 0.0, ((Number) second).doubleValue() + 0.0);
    }
    return ((Comparable<Object>) first).compareTo(second);
  }

  static Comparator<@Nullable Object[]> ofRows(List<RelFieldCollation> keys) {
    return (first, second) -> {
      for (RelFieldCollation key : keys) {
        int order = compare(first[key.getFieldIndex()], second[key.getFieldIndex()], key);
        if (order != 0) {
          return order;
        }
      }
      return 0;
    };
  }

  static int compare(@Nullable Object first, @Nullable Object second, RelFieldCollation key) {
    if (first == null || second == null) {
      int order = Boolean.compare(first == null, second == null);
      return key.nullDirection == RelFieldCollation.NullDirection.FIRST ? -order : order;
    }
    return key.getDirection().isDescending() ? compare(second, first) : compare(first, second);
  }

  private static int compare(String first, String second) {
    int same = Strings.commonPrefix(first, second).length();
    return same == first.length() || same == second.length()
        ? first.length() - second.length()
        : first.codePointAt(same) - second.codePointAt(same);
  }
}
