package io.floe.sql.parse;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Turns one statement's text into a command. */
public final class CommandParser {
  private static final int MOST_CHARACTERS = 16 << 20;
  private static final int MOST_DEPTH = 200;
  private static final SqlParser.Config BABEL =
      SqlParser.config()
          .withParserFactory(SqlBabelParserImpl.FACTORY)
          .withConformance(SqlConformanceEnum.LENIENT)
          .withQuoting(Quoting.DOUBLE_QUOTE)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withQuotedCasing(Casing.UNCHANGED)
          .withIdentifierMaxLength(1024);

  private CommandParser() {}

  public static Command parse(String text) {
    if (text.length() > MOST_CHARACTERS) {
      throw new FloeException(
          ErrorCode.TOO_LARGE, "The statement is longer than 16 million characters", "Split it");
    }
    // Editors put a byte order mark before a script, and web pages no-break spaces around it.
    String sql = CharMatcher.whitespace().or(CharMatcher.is('\uFEFF')).trimLeadingFrom(text) + "\n";
    List<Lexeme> lexemes = Lexeme.of(sql);
    int end = sql.length();
    while (Lexeme.at(lexemes, lexemes.size() - 1).is(";")) {
      end = lexemes.remove(lexemes.size() - 1).start();
    }
    if (lexemes.isEmpty()) {
      throw syntaxError("The statement is empty");
    }
    if (lexemes.get(0).is("SET")) {
      return set(lexemes);
    }
    if (lexemes.get(0).is("RESET")) {
      String name = join(lexemes.subList(1, lexemes.size()));
      return new Command.Reset(Optional.of(name).filter(word -> !word.equalsIgnoreCase("ALL")));
    }
    return planned(sql.substring(0, end), lexemes);
  }

  static SqlNode tree(String sql) {
    try {
      return SqlParser.create(sql, BABEL).parseStmt();
    } catch (SqlParseException e) {
      if (Throwables.getRootCause(e) instanceof StackOverflowError) {
        throw tooDeep();
      }
      // The rest of the message lists hundreds of tokens that could have come.
      throw syntaxError(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    } catch (StackOverflowError e) {
      throw tooDeep();
    }
  }

  static FloeException syntaxError(String problem) {
    return new FloeException(
        ErrorCode.SYNTAX,
        problem,
        "Check the SQL there. Text goes in single quotes, and a name that is a keyword in double quotes");
  }

  public static FloeException tooDeep() {
    return new FloeException(
        ErrorCode.TOO_LARGE,
        "The statement is nested too deeply",
        "Use at most "
            + MOST_DEPTH
            + " levels of parentheses, and IN in place of a long chain of OR");
  }

  private static Command planned(String sql, List<Lexeme> all) {
    boolean explain = all.get(0).is("EXPLAIN");
    int skipped =
        !explain ? 0 : Lexeme.at(all, 1).is("PLAN") && Lexeme.at(all, 2).is("FOR") ? 3 : 1;
    List<Lexeme> lexemes = all.subList(skipped, all.size());
    if (lexemes.isEmpty()) {
      throw syntaxError("EXPLAIN needs a statement");
    }
    checkDepth(lexemes);
    Refusals.check(lexemes);
    // Blanked, not cut, so that an error's line and column stay true.
    int start = lexemes.get(0).start();
    String body =
        NameQuoter.quoteNames(
            sql.substring(0, start).replaceAll("[^\r\n]", " ") + sql.substring(start), lexemes);
    SqlNode tree = tree(body);
    if (!tree.isA(SqlKind.QUERY) && tree.getKind() != SqlKind.INSERT) {
      throw FloeException.unsupported(
          "The statement " + tree.getKind(), "Use SELECT, INSERT, EXPLAIN, SET or RESET");
    }
    int parameters = (int) lexemes.stream().filter(lexeme -> lexeme.is("?")).count();
    return new Command.Planned(body, tree.getKind() == SqlKind.INSERT, explain, parameters);
  }

  private static void checkDepth(List<Lexeme> lexemes) {
    int depth = 0;
    for (Lexeme lexeme : lexemes) {
      depth += lexeme.is("(") ? 1 : lexeme.is(")") ? -1 : 0;
      if (depth > MOST_DEPTH) {
        throw tooDeep();
      }
    }
  }

  private static Command set(List<Lexeme> lexemes) {
    int equals = Iterables.indexOf(lexemes, lexeme -> lexeme.is("=", "TO"));
    List<Lexeme> value = lexemes.subList(equals + 1, lexemes.size());
    // Several tokens are one value only if they touch, as in -1 or 512MiB.
    boolean oneValue =
        IntStream.range(1, value.size())
                .allMatch(i -> value.get(i).start() == value.get(i - 1).end())
            && value.stream().noneMatch(lexeme -> lexeme.is(",", ";", "?", "'"));
    if (equals < 2 || value.isEmpty() || !oneValue) {
      throw new FloeException(
          ErrorCode.SYNTAX,
          "SET takes one name and one value",
          "Write SET name = value, with text in single quotes");
    }
    return new Command.Set(join(lexemes.subList(1, equals)), join(value));
  }

  private static String join(List<Lexeme> lexemes) {
    return lexemes.stream().map(Lexeme::unquoted).collect(joining());
  }
}
