package io.floe.clickhouse.table;

import io.floe.clickhouse.client.TableName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word, a quoted text or a sign of SQL that ClickHouse has printed. It prints keywords in upper
 * case and no comments, so nothing more is needed to take such SQL apart.
 *
 * @param depth how many brackets are open around it
 */
public record SqlToken(String text, int start, int end, int depth) {
  private static final Pattern TOKEN =
      Pattern.compile("(?s)'(?:[^'\\\\]++|\\\\.)*+'|`(?:[^`\\\\]++|\\\\.)*+`|\\w++|\\S");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");

  public static List<SqlToken> of(String sql) {
    List<SqlToken> tokens = new ArrayList<>();
    int depth = 0;
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      String text = token.group();
      depth -= text.equals(")") || text.equals("]") ? 1 : 0;
      tokens.add(new SqlToken(text, token.start(), token.end(), depth));
      depth += text.equals("(") || text.equals("[") ? 1 : 0;
    }
    return tokens;
  }

  /** The items of a list, which commas outside brackets keep apart. */
  public static List<String> split(String list) {
    List<String> items = new ArrayList<>();
    int start = 0;
    for (SqlToken token : of(list)) {
      if (token.isOutermost(",")) {
        items.add(list.substring(start, token.start).strip());
        start = token.end;
      }
    }
    items.add(list.substring(start).strip());
    return list.isBlank() ? List.of() : items;
  }

  /** The items between the first pair of parentheses. */
  public static List<String> arguments(String sql) {
    List<SqlToken> brackets =
        of(sql).stream().filter(token -> token.isOutermost("(") || token.isOutermost(")")).toList();
    return brackets.isEmpty()
        ? List.of()
        : split(sql.substring(brackets.get(0).end, brackets.get(1).start));
  }

  /** The names in an expression, other than those of functions. */
  public static Set<String> namesIn(String expression) {
    List<SqlToken> tokens = of(expression);
    Set<String> names = new LinkedHashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).isName() && !isAt(tokens, i + 1, "(")) {
        names.add(tokens.get(i).value());
      }
    }
    return names;
  }

  /** False beyond either end. */
  public static boolean isAt(List<SqlToken> tokens, int place, String text) {
    return place >= 0 && place < tokens.size() && tokens.get(place).text.equals(text);
  }

  /** The {@code database.table} that starts at that place, if one does. */
  public static Optional<TableName> tableAt(List<SqlToken> tokens, int place) {
    return !isAt(tokens, place - 1, ".")
            && isAt(tokens, place + 1, ".")
            && tokens.get(place).isName()
            && tokens.get(place + 2).isName()
        ? Optional.of(new TableName(tokens.get(place).value(), tokens.get(place + 2).value()))
        : Optional.empty();
  }

  public boolean isOutermost(String wanted) {
    return depth == 0 && text.equals(wanted);
  }

  /** True for a keyword too. */
  public boolean isName() {
    char first = text.charAt(0);
    return first == '`' || first == '_' || Character.isLetter(first);
  }

  /** Without its quotes. */
  public String value() {
    if (!text.startsWith("`") && !text.startsWith("'")) {
      return text;
    }
    return ESCAPE
        .matcher(text.substring(1, text.length() - 1))
        .replaceAll(
            escape -> {
              int control = "0bfnrt".indexOf(escape.group(1));
              return Matcher.quoteReplacement(
                  control < 0 ? escape.group(1) : "\0\b\f\n\r\t".substring(control, control + 1));
            });
  }
}
