package io.floe.sql.parse;

import com.google.common.base.Ascii;
import io.floe.error.FloeException;
import io.floe.type.Cell;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Rewrites everyday spellings of ClickHouse and PostgreSQL into ones that Calcite parses. */
final class DialectSpellings {
  private static final Pattern AMOUNT =
      Pattern.compile("(?i)\\s*+([-+]?\\d{1,9})\\s*+([a-z]+?)s?\\b\\s*+");
  private static final Map<String, Integer> MONTHS =
      Map.of("year", 12, "quarter", 3, "month", 1, "mon", 1);
  private static final Map<String, Integer> SECONDS =
      Map.of(
          "week", 604_800, "day", 86_400, "hour", 3600, "minute", 60, "min", 60, "second", 1, "sec",
          1);

  private final List<Lexeme> lexemes;

  /** What stands in place of a lexeme, by its position. */
  private final SortedMap<Integer, String> edits = new TreeMap<>();

  private DialectSpellings(List<Lexeme> lexemes) {
    this.lexemes = lexemes;
  }

  static String rewrite(String sql, List<Lexeme> lexemes) {
    DialectSpellings spellings = new DialectSpellings(lexemes);
    spellings.findEdits();
    LongChains.group(lexemes, spellings.edits);
    StringBuilder rewritten = new StringBuilder();
    int copied = 0;
    for (Map.Entry<Integer, String> edit : spellings.edits.entrySet()) {
      Lexeme lexeme = lexemes.get(edit.getKey());
      rewritten.append(sql, copied, lexeme.start()).append(edit.getValue());
      copied = lexeme.end();
    }
    return rewritten.append(sql, copied, sql.length()).toString();
  }

  private void findEdits() {
    if (at(0).is("SHOW") && at(1).is("TABLES")) {
      edits.put(0, "DESCRIBE");
      edits.put(1, "SCHEMA");
      if (at(2).is("FROM", "IN")) {
        edits.put(2, "");
      } else {
        edits.put(1, "SCHEMA \"" + CommandParser.ALL_SCHEMAS + '"');
      }
    } else if (at(0).is("DESC")) {
      edits.put(0, "DESCRIBE");
    }
    BitSet inFrom = FromClauses.of(lexemes);
    for (int i = 0; i < lexemes.size(); i++) {
      if (inFrom.get(i) && at(i).is("FROM", "JOIN", ",", "(")) {
        finalAsHint(i + 1);
      } else if (at(i).is("FETCH")
          && at(i + 1).is("FIRST", "NEXT")
          && at(i + 2).is("ROW", "ROWS")) {
        edits.put(i + 2, "1 ROW");
      } else if (at(i).is("INTERVAL")
          && at(i + 1).isString()
          && at(i + 1).text().matches("(?s)'.*\\d.*[A-Za-z]\\s*'")) {
        edits.put(i + 1, interval(at(i + 1).unquoted()));
      }
    }
  }

  /**
   * Whether the word is an alias after all depends on the table's connection, which the planner
   * knows.
   */
  private void finalAsHint(int table) {
    int last = table;
    while (at(last + 1).is(".")) {
      last += 2;
    }
    int word = at(last + 1).is("AS") ? last + 3 : at(last + 1).is("FINAL") ? last + 1 : last + 2;
    boolean followsTable =
        word == last + 1
            || (at(word - 1).isName()
                && !at(word - 1)
                    .is("WHERE", "ON", "JOIN", "HAVING", "QUALIFY", "WINDOW", "LIMIT", "OFFSET"));
    if (last > table && followsTable && at(word).is("FINAL") && !at(word + 1).is("(", ".")) {
      edits.put(last, at(last).text() + " /*+ " + CommandParser.FINAL_HINT + " */");
      edits.put(word, "");
    }
  }

  /** From a text such as {@code 1 day 12 hours}. */
  private static String interval(String text) {
    long months = 0;
    long seconds = 0;
    boolean known = AMOUNT.matcher(text).replaceAll("").isEmpty();
    for (MatchResult part : AMOUNT.matcher(text).results().toList()) {
      long amount = Long.parseLong(part.group(1));
      String unit = Ascii.toLowerCase(part.group(2));
      known &= MONTHS.containsKey(unit) || SECONDS.containsKey(unit);
      months += amount * MONTHS.getOrDefault(unit, 0);
      seconds += amount * SECONDS.getOrDefault(unit, 0);
    }
    if (!known || (months != 0 && seconds != 0)) {
      throw FloeException.unsupported(
          "This text of an INTERVAL",
          "Write whole years, quarters and months, or whole weeks, days, hours, minutes and seconds, such as INTERVAL '1 day 12 hours'. Add two intervals for both");
    }
    if (months != 0) {
      return "'" + months + "' MONTH";
    }
    return seconds % Cell.DAY_SECONDS == 0
        ? "'" + seconds / Cell.DAY_SECONDS + "' DAY"
        : "'" + seconds + "' SECOND";
  }

  private Lexeme at(int index) {
    return Lexeme.at(lexemes, index);
  }
}
