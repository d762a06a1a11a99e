package io.floe.clickhouse.read;

import io.floe.clickhouse.client.ClickHouseDialect;
import io.floe.clickhouse.table.TypeName;
import io.floe.type.StoredText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes the SQL that gives an array, a map or a tuple as JSON text. ClickHouse's own toJSONString
 * would make NaN null and leave out a timestamp's zone, and it follows the session's settings.
 */
final class ClickHouseJson {
  /** Marks a query that prints a JSON value. */
  private static final String PRINTS_JSON = "/* json */";

  private ClickHouseJson() {}

  /** Marks the text of a value that may be JSON, or hold some. */
  static String marked(TypeName type, String text) {
    return type.unwrapped().name().equals("JSON") || type.isVariant()
        ? PRINTS_JSON + " " + text
        : text;
  }

  /** Before 25.8, a server prints a JSON column's integers as strings unless it is told not to. */
  static Map<String, String> settingsFor(String sql, Map<String, String> given) {
    Map<String, String> settings = new HashMap<>(given);
    if (sql.contains(PRINTS_JSON)) {
      settings.put("output_format_json_quote_64bit_integers", "0");
    }
    return settings;
  }

  /** For a {@link io.floe.source.FetchSpec}. */
  static String selection(TypeName type) {
    return of(type, "%1$s", 0);
  }

  /** Undoes ClickHouse's escaping of a slash. A read-only user could not turn it off. */
  static String plainSlashes(String json) {
    return "replaceAll(%s, if(getSetting('output_format_json_escape_forward_slashes'), '\\\\/', '/'), '/')"
        .formatted(json);
  }

  /** The depth keeps the parameters of nested lambdas apart. */
  private static String of(TypeName type, String value, int depth) {
    return type.isNullable()
        ? "if(isNull(%s), 'null', %s)".formatted(value, ofPresent(type.unwrapped(), value, depth))
        : ofPresent(type.unwrapped(), value, depth);
  }

  private static String ofPresent(TypeName type, String value, int depth) {
    String item = "_floe_item" + depth;
    String key = "_floe_key" + depth;
    return switch (type.name()) {
      case "Array" ->
          joined(
              "[",
              "arrayMap(%s -> %s, %s)"
                  .formatted(item, of(type.argument(0), item, depth + 1), value),
              "]");
      case "Map" ->
          joined(
              "{",
              "arrayMap((%s, %s) -> concat(%s, ':', %s), mapKeys(%s), mapValues(%5$s))"
                  .formatted(
                      key,
                      item,
                      key(type.argument(0), key, depth + 1),
                      of(type.argument(1), item, depth + 1),
                      value),
              "}");
      case "Tuple" -> tuple(type, value, depth);
      // The type of the elements of an empty array.
      case "Nothing" -> "'null'";
      case "Bool" -> "if(%s, 'true', 'false')".formatted(value);
      case "Float32", "Float64", "BFloat16" ->
          "if(isFinite(%1$s), toString(%1$s), concat('\"', toString(%1$s), '\"'))".formatted(value);
      case "DateTime", "DateTime64" ->
          "concat('\"', replaceOne(toString(%s, 'UTC'), ' ', 'T'), 'Z\"')".formatted(value);
      default ->
          type.name().matches("U?Int\\d+|Decimal")
              ? "toString(" + value + ")"
              : marked(type, plainSlashes("toJSONString(" + value + ")"));
    };
  }

  /** A key is a string, whatever its type. */
  private static String key(TypeName type, String key, int depth) {
    return type.unwrapped().name().equals("String")
        ? of(type, key, depth)
        : "if(startsWith(%1$s, '\"'), %1$s, %2$s)"
            .formatted(
                of(type, key, depth), plainSlashes("toJSONString(" + of(type, key, depth) + ")"));
  }

  private static String tuple(TypeName type, String value, int depth) {
    boolean named = type.hasNamedMembers();
    List<String> members = new ArrayList<>();
    for (TypeName.Named member : type.members()) {
      String json =
          of(
              TypeName.parse(member.rest()),
              "tupleElement(%s, %s)".formatted(value, members.size() + 1),
              depth);
      members.add(
          named
              ? "concat(%s, %s)"
                  .formatted(
                      new ClickHouseDialect()
                          .text(StoredText.quoted(member.name()).replace("%", "%%") + ":"),
                      json)
              : json);
    }
    return joined(named ? "{" : "[", "[" + String.join(", ", members) + "]", named ? "}" : "]");
  }

  private static String joined(String open, String texts, String close) {
    return "concat('%s', arrayStringConcat(%s, ','), '%s')".formatted(open, texts, close);
  }
}
