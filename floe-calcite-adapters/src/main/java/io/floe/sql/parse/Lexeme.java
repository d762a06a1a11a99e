package io.floe.sql.parse;

import static java.util.stream.Collectors.joining;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants;
import org.apache.calcite.sql.parser.babel.Token;
import org.apache.calcite.sql.parser.babel.TokenMgrError;

/**
 * A token of an SQL statement, with its offset. It comes from Calcite's own lexer, so that strings
 * and comments are never taken for syntax.
 */
record Lexeme(String text, int start) {
  /** Stands before the first token and after the last. */
  static final Lexeme NONE = new Lexeme("", 0);

  static List<Lexeme> of(String sql) {
    SqlBabelParserImpl lexer = new SqlBabelParserImpl(new StringReader(sql));
    lexer.setTabSize(1);
    lexer.switchTo(SqlAbstractParserImpl.LexicalState.DQID);
    int[] lineStarts =
        IntStream.concat(
                IntStream.of(0),
                Pattern.compile("\r\n|[\r\n]").matcher(sql).results().mapToInt(MatchResult::end))
            .toArray();
    List<Lexeme> lexemes = new ArrayList<>();
    try {
      for (Token token = lexer.getNextToken();
          token.kind != SqlBabelParserImplConstants.EOF;
          token = lexer.getNextToken()) {
        lexemes.add(
            new Lexeme(token.image, lineStarts[token.beginLine - 1] + token.beginColumn - 1));
      }
    } catch (TokenMgrError e) {
      throw CommandParser.syntaxError(e);
    }
    return lexemes;
  }

  static Lexeme at(List<Lexeme> lexemes, int index) {
    return index >= 0 && index < lexemes.size() ? lexemes.get(index) : NONE;
  }

  static String join(List<Lexeme> lexemes) {
    return lexemes.stream().map(Lexeme::unquoted).collect(joining());
  }

  int end() {
    return start + text.length();
  }

  boolean is(String... words) {
    for (String word : words) {
      if (text.equalsIgnoreCase(word)) {
        return true;
      }
    }
    return false;
  }

  boolean isString() {
    return text.length() > 1 && text.startsWith("'");
  }

  boolean isWord() {
    return text.matches("[A-Za-z_]+");
  }

  boolean isNumber() {
    return text.matches("\\.?\\d[\\d.]*+([eE][-+]?\\d++)?");
  }

  /** A name or a keyword. */
  boolean isName() {
    return !text.isEmpty()
        && !text.endsWith("'")
        && (Character.isJavaIdentifierStart(text.charAt(0)) || text.startsWith("\""));
  }

  /** Without its single or double quotes. */
  String unquoted() {
    if (text.length() < 2 || !(isString() || text.startsWith("\""))) {
      return text;
    }
    String quote = text.substring(0, 1);
    return text.substring(1, text.length() - 1).replace(quote + quote, quote);
  }
}
