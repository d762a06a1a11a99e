package io.floe.jdbc.value;

import static java.util.Objects.requireNonNull;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.StoredText;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a list, a map or an array into the JSON text that an Array, Map, Tuple or JSON column
 * takes.
 */
final class JsonParameters {
  /** The gate reads no deeper one, and a list may hold itself. */
  private static final int MOST_DEPTH = 256;

  private JsonParameters() {}

  static boolean isNested(Object value) {
    return value instanceof Collection<?>
        || value instanceof Map<?, ?>
        || value instanceof Array
        || (value.getClass().isArray() && !(value instanceof byte[]));
  }

  static String text(Object value) {
    StringBuilder json = new StringBuilder();
    add(value, 0, json);
    return json.toString();
  }

  private static void add(@Nullable Object value, int depth, StringBuilder json) {
    if (depth > MOST_DEPTH) {
      throw new FloeException(
          ErrorCode.TOO_LARGE, "A parameter is nested deeper than 256 levels", "Flatten it");
    }
    if (value == null || !isNested(value)) {
      json.append(value == null ? "null" : scalar(ParameterValues.of(value)));
      return;
    }
    String separator = "";
    json.append(value instanceof Map<?, ?> ? '{' : '[');
    if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        if (entry.getKey() == null) {
          throw new FloeException(
              ErrorCode.CANNOT_CONVERT,
              "A map that is set as a parameter has a null key",
              "Leave that entry out");
        }
        json.append(separator)
            .append(StoredText.quoted(asText(ParameterValues.of(entry.getKey()))))
            .append(':');
        add(entry.getValue(), depth + 1, json);
        separator = ",";
      }
    } else {
      for (Object element : elementsOf(value)) {
        add(element, depth + 1, json.append(separator));
        separator = ",";
      }
    }
    json.append(value instanceof Map<?, ?> ? '}' : ']');
  }

  private static Collection<?> elementsOf(Object value) {
    try {
      Object array = value instanceof Array sql ? sql.getArray() : value;
      return array instanceof Collection<?> elements
          ? elements
          : IntStream.range(0, java.lang.reflect.Array.getLength(array))
              .mapToObj(index -> java.lang.reflect.Array.get(array, index))
              .toList();
    } catch (SQLException e) {
      throw new FloeException(
          ErrorCode.CANNOT_CONVERT,
          "An Array that is set as a parameter cannot be read",
          "Pass its elements as a List");
    }
  }

  private static String scalar(Object value) {
    boolean isBare =
        value instanceof Boolean
            || value instanceof BigDecimal
            || (value instanceof Number number && Double.isFinite(number.doubleValue()));
    return isBare ? asText(value) : StoredText.quoted(asText(value));
  }

  private static String asText(Object value) {
    Cell cell = new Cell();
    cell.setValue(value);
    if (value instanceof byte[] && !CellText.isUtf8(cell)) {
      throw new FloeException(
          ErrorCode.CANNOT_CONVERT,
          "A list or a map that is set as a parameter holds bytes that are not UTF-8",
          "Pass them as hex or Base64 text");
    }
    return requireNonNull(CellText.of(cell));
  }
}
