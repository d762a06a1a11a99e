package io.floe.sql.parse;

import com.google.common.base.Ascii;
import io.floe.error.FloeException;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Refuses unsupported syntax with a clear message, where the parser would give an obscure error or
 * read it inexactly.
 */
final class UnsupportedSyntax {
  private static final Pattern BEYOND_MILLISECONDS = Pattern.compile("\\.\\d{3}0*+[1-9]");

  private UnsupportedSyntax() {}

  static void check(List<Lexeme> lexemes) {
    Lexeme first = lexemes.get(0);
    String verb = first.text().toUpperCase(Locale.ROOT);
    if (first.is(
        "UPDATE",
        "DELETE",
        "MERGE",
        "UPSERT",
        "TRUNCATE",
        "CREATE",
        "ALTER",
        "DROP",
        "RENAME",
        "GRANT",
        "REVOKE",
        "OPTIMIZE")) {
      throw FloeException.unsupported(
          first.is("CREATE") ? "CREATE, other than CREATE TABLE <name> AS <query>," : verb,
          "Sources are read-only, and ClickHouse tables take INSERT. Run this in the database's own"
              + " client");
    }
    if (first.is("BEGIN", "START", "COMMIT", "ROLLBACK")) {
      throw FloeException.unsupported(verb, "Every statement commits by itself");
    }
    if (first.is("SHOW", "USE")) {
      throw FloeException.unsupported(
          first.is("USE") ? verb : "SHOW, other than SHOW TABLES,",
          "Use SHOW TABLES FROM <schema> and DESCRIBE <schema>.<table>. The options are in floe.settings");
    }
    BitSet inFrom = FromClauses.of(lexemes);
    for (int i = 1; i < lexemes.size(); i++) {
      checkAt(lexemes, i);
      checkAlias(lexemes, i, inFrom.get(i));
    }
  }

  private static void checkAt(List<Lexeme> lexemes, int index) {
    Lexeme before = lexemes.get(index - 1);
    Lexeme lexeme = lexemes.get(index);
    Lexeme after = Lexeme.at(lexemes, index + 1);
    if (lexeme.is(";")) {
      throw FloeException.unsupported(
          "More than one statement in a call", "Run them one at a time");
    }

    if (!before.is(".")
        && lexeme.is(
            "CURRENT_USER",
            "SESSION_USER",
            "SYSTEM_USER",
            "CURRENT_ROLE",
            "CURRENT_CATALOG",
            "CURRENT_SCHEMA",
            "CURRENT_PATH")) {
      throw FloeException.unsupported(
          lexeme.text(), "Each connection has its own: ask it with floe.native_query");
    }
    if (lexeme.is("PERCENTILE_CONT", "PERCENTILE_DISC") && after.is("(")) {
      throw FloeException.unsupported(lexeme.text(), "Compute it with floe.native_query");
    }
    boolean fineUnit =
        before.is("(")
            && lexeme.is("MICROSECOND", "NANOSECOND", "SQL_TSI_MICROSECOND", "SQL_TSI_FRAC_SECOND")
            && after.is(",");
    if (fineUnit
        || (before.is("INTERVAL", "TIME") && BEYOND_MILLISECONDS.matcher(lexeme.text()).find())) {
      throw FloeException.unsupported(
          "An interval or time of day finer than a millisecond",
          "Use whole milliseconds, or compute it with floe.native_query");
    }
  }

  /** Refuses another dialect's word where it would be taken for an alias, and so be ignored. */
  private static void checkAlias(List<Lexeme> lexemes, int index, boolean inFrom) {
    Lexeme before = lexemes.get(index - 1);
    Lexeme word = lexemes.get(index);
    Lexeme after = Lexeme.at(lexemes, index + 1);
    if (before.isNumber()
        && word.start() == before.end()
        && word.text().matches("\\w{1,2}|_.*")
        && !word.is("AS", "OR", "IN", "IS", "ON")) {
      throw CommandParser.syntaxError("A number runs into a word");
    }
    boolean followsOperand =
        (before.isName() || before.is(")", "*/"))
            && !before.is(
                "AS",
                "SELECT",
                "DISTINCT",
                "FROM",
                "JOIN",
                "ON",
                "WHERE",
                "BY",
                "HAVING",
                "AND",
                "OR",
                "NOT",
                "CASE",
                "WHEN",
                "THEN",
                "ELSE",
                "WITH",
                "INTO");
    if (!followsOperand) {
      return;
    }
    if (!inFrom && word.is("ISNULL", "NOTNULL") && !after.is("(", ".")) {
      throw FloeException.unsupported(
          word.text(), "Write IS NULL or IS NOT NULL, or AS before an alias");
    }
    boolean isModifier =
        (word.is("SEMI", "ANTI", "GLOBAL", "PASTE", "ANY", "ARRAY")
                && after.is("JOIN", "LEFT", "RIGHT", "INNER", "FULL", "CROSS")
                && !before.is("LEFT"))
            || (word.is("SAMPLE")
                && (after.isNumber() || Lexeme.at(lexemes, index + 2).isNumber())
                && !after.is("LIMIT", "OFFSET", "WHERE", "ON"))
            || (word.is("PREWHERE", "STRAIGHT_JOIN")
                && (after.isName() || after.isNumber() || after.is("(")))
            || (word.is("FORMAT") && after.isName() && index + 2 == lexemes.size());
    if (inFrom
        && isModifier
        && IntStream.range(0, lexemes.size())
            .noneMatch(
                other ->
                    lexemes.get(other).is(word.text()) && Lexeme.at(lexemes, other + 1).is("."))) {
      throw FloeException.unsupported(
          "The modifier " + Ascii.toUpperCase(word.text()),
          "Use WHERE, EXISTS or a standard JOIN, or run the query with floe.native_query. If it is an alias, write AS before it");
    }
  }
}
