package io.floe.sql.parse;

import static java.util.Objects.requireNonNullElseGet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * Puts parentheses around runs of a long chain of OR or AND. Calcite's parser takes time with the
 * square or the cube of a chain's length.
 */
final class LongChains {
  private static final int RUN = 16;
  private static final int MOST_OPERATORS = 1000;

  /** No expression goes on past one of these. */
  private static final String[] ENDS = {
    ",",
    "SELECT",
    "FROM",
    "WHERE",
    "ON",
    "BY",
    "HAVING",
    "QUALIFY",
    "WHEN",
    "THEN",
    "ELSE",
    "AS",
    "FOR",
    "MATCH_CONDITION",
    "LIMIT",
    "OFFSET"
  };

  /** The positions of the links in the expression that is being read at one depth. */
  private static final class Links {
    final List<Integer> ors = new ArrayList<>();
    final List<Integer> ands = new ArrayList<>();
    boolean inBetween;
    int operators;
  }

  private LongChains() {}

  /**
   * Adds what stands in place of a lexeme, by its position. Throws for a chain of other operators
   * that is too long.
   */
  static void group(List<Lexeme> lexemes, Map<Integer, String> edits) {
    Deque<Links> outer = new ArrayDeque<>();
    Links links = new Links();
    for (int i = 0; i < lexemes.size(); i++) {
      Lexeme lexeme = lexemes.get(i);
      if (lexeme.is("(", "[", "CASE")) {
        outer.push(links);
        links = new Links();
      } else if (lexeme.is(")", "]", "END")) {
        links = requireNonNullElseGet(outer.poll(), Links::new);
      } else if (lexeme.is(ENDS)) {
        links = new Links();
      } else if (lexeme.is("BETWEEN") || (lexeme.is("AND") && links.inBetween)) {
        links.inBetween = lexeme.is("BETWEEN");
      } else if (lexeme.is("AND")) {
        links.operators = 0;
        add(links.ands, i, "AND", edits);
      } else if (lexeme.is("OR")) {
        links.operators = 0;
        links.ands.clear();
        add(links.ors, i, "OR", edits);
      } else if (lexeme.is("+", "-", "*", "/", "||") && ++links.operators > MOST_OPERATORS) {
        throw CommandParser.tooDeep();
      }
    }
  }

  /** A run lies between two links, so it is whole wherever the chain starts and ends. */
  private static void add(
      List<Integer> run, int position, String word, Map<Integer, String> edits) {
    run.add(position);
    if (run.size() > RUN) {
      edits.put(run.get(0), edits.getOrDefault(run.get(0), word) + "(");
      edits.put(position, ")" + word);
      run.subList(0, RUN).clear();
    }
  }
}
