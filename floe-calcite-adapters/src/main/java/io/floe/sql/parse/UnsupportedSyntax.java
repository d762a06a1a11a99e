package io.floe.sql.parse;

import io.floe.error.FloeException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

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
          verb,
          "Sources are read-only, and ClickHouse tables take INSERT. Run this in the database's own"
              + " client");
    }
    if (first.is("BEGIN", "START", "COMMIT", "ROLLBACK")) {
      throw FloeException.unsupported(verb, "Every statement commits by itself");
    }
    if (first.is("SHOW", "DESCRIBE", "DESC", "USE")) {
      throw FloeException.unsupported(
          verb, "Use your client's schema browser, such as !tables and !columns in sqlline");
    }

    for (int i = 1; i < lexemes.size(); i++) {
      checkAt(lexemes, i);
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
}
