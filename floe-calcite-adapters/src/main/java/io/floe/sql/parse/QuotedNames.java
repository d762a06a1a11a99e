package io.floe.sql.parse;

import com.google.common.base.CharMatcher;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites the quoted names that Calcite's lexer does not take: in backticks, or with a line break.
 */
final class QuotedNames {
  /** A comment or a text, or as group 1 a quoted name. */
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?sx) (?:--|//)[^\\r\\n]*+ | /\\*.*?(?:\\*/|\\z) | \\b[Ee]'(?:[^'\\\\]++|\\\\.|'')*+' | '[^']*+'
          | ((?:"[^"]*+")++ | (?:`[^`]*+`)++)
          """);

  private static final CharMatcher LINE_BREAK = CharMatcher.anyOf("\r\n");

  private QuotedNames() {}

  static String standardize(String sql) {
    return TOKEN
        .matcher(sql)
        .replaceAll(
            token ->
                token.group(1) == null
                    ? "$0"
                    : Matcher.quoteReplacement(inDoubleQuotes(token.group(1))));
  }

  private static String inDoubleQuotes(String written) {
    String quote = written.substring(0, 1);
    String name = written.substring(1, written.length() - 1).replace(quote + quote, quote);
    String quoted = '"' + name.replace("\"", "\"\"") + '"';
    return LINE_BREAK.matchesNoneOf(name)
        ? quoted
        : " U&" + quoted.replace("\\", "\\005C").replace("\r", "\\000D").replace("\n", "\\000A");
  }
}
