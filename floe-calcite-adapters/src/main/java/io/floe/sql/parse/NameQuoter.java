package io.floe.sql.parse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Quotes the keywords that are common names in ClickHouse, where they stand as names. Babel refuses
 * most of them, and would silently take a column {@code user} for the function.
 */
final class NameQuoter {
  private NameQuoter() {}

  static String quoteNames(String sql, List<Lexeme> lexemes) {
    StringBuilder quoted = new StringBuilder();
    Deque<Boolean> insideCast = new ArrayDeque<>();
    int copied = 0;
    for (int i = 0; i < lexemes.size(); i++) {
      Lexeme lexeme = lexemes.get(i);
      Lexeme before = Lexeme.at(lexemes, i - 1);
      if (lexeme.is("(")) {
        insideCast.push(before.is("CAST", "TRY_CAST", "SAFE_CAST"));
      } else if (lexeme.is(")")) {
        insideCast.poll();
      } else if (isName(
          before, lexeme, Lexeme.at(lexemes, i + 1), Boolean.TRUE.equals(insideCast.peek()))) {
        quoted.append(sql, copied, lexeme.start()).append('"').append(lexeme.text()).append('"');
        copied = lexeme.end();
      }
    }
    return quoted.append(sql, copied, sql.length()).toString();
  }

  private static boolean isName(Lexeme before, Lexeme word, Lexeme after, boolean insideCast) {
    if (before.is(".")) {
      return word.isWord();
    }
    if (word.is("DATE", "TIME", "TIMESTAMP")) {
      boolean isType = before.is("::", "RETURNING") || (before.is("AS") && insideCast);
      return !(isType || after.isString() || after.is("(", "ZONE", "WITH"));
    }
    return word.is("USER", "SKIP") || (word.is("DEFAULT") && after.is("."));
  }
}
