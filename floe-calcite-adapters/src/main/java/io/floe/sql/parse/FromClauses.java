package io.floe.sql.parse;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** Tells which of a statement's lexemes stand directly in a FROM clause. */
final class FromClauses {
  private FromClauses() {}

  static BitSet of(List<Lexeme> lexemes) {
    BitSet inFrom = new BitSet();
    Deque<Boolean> outer = new ArrayDeque<>();
    boolean inside = false;
    for (int i = 0; i < lexemes.size(); i++) {
      Lexeme lexeme = lexemes.get(i);
      Lexeme before = Lexeme.at(lexemes, i - 1);
      if (lexeme.is("(")) {
        outer.push(inside);
        inside = inside && before.is("FROM", "JOIN", ",", "(");
      } else if (lexeme.is(")")) {
        inside = Boolean.TRUE.equals(outer.poll());
      } else if (!before.is(".", "DISTINCT")) {
        inside =
            lexeme.is("FROM")
                || (inside
                    && !lexeme.is(
                        "SELECT",
                        "VALUES",
                        "WHERE",
                        "GROUP",
                        "HAVING",
                        "WINDOW",
                        "QUALIFY",
                        "ORDER",
                        "SETTINGS"));
      }
      inFrom.set(i, inside);
    }
    return inFrom;
  }
}
