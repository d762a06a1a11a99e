package io.floe.sql.parse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.sql.SqlDescribeSchema;
import org.apache.calcite.sql.SqlDescribeTable;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Turns one statement's text into a command. */
public final class CommandParser {
  public static final int MOST_CHARACTERS = 16 << 20;

  /** The hint that stands for the word FINAL after a table. */
  public static final String FINAL_HINT = "FINAL";

  /** The schema that {@code DESCRIBE SCHEMA} gets from a SHOW TABLES that names none. */
  public static final String ALL_SCHEMAS = "*";

  private static final int MOST_DEPTH = 200;

  /** What is known to compile on a thread of the usual stack size. */
  private static final int MOST_AGGREGATES = 500;

  private static final Pattern PLACE = Pattern.compile("at line \\d+, column \\d+");
  private static final SqlParser.Config BABEL =
      SqlParser.config()
          .withParserFactory(SqlBabelParserImpl.FACTORY)
          .withConformance(SqlConformanceEnum.LENIENT)
          .withQuoting(Quoting.DOUBLE_QUOTE)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withQuotedCasing(Casing.UNCHANGED)
          .withIdentifierMaxLength(1024);

  private CommandParser() {}

  /** The procedures are asked for only by a CALL. */
  public static Command parse(String text, Supplier<List<Signature>> procedures) {
    if (text.length() > MOST_CHARACTERS) {
      throw new FloeException(
          ErrorCode.TOO_LARGE, "The statement is longer than 16 million characters", "Split it");
    }
    // Editors put a byte order mark before a script, and web pages no-break spaces around it.
    Statement statement =
        Statement.of(CharMatcher.whitespace().or(CharMatcher.is('\uFEFF')).trimLeadingFrom(text));
    String sql = statement.sql;
    List<Lexeme> lexemes = statement.lexemes;
    int end = sql.length();
    while (Lexeme.at(lexemes, lexemes.size() - 1).is(";")) {
      end = lexemes.remove(lexemes.size() - 1).start();
    }
    if (lexemes.isEmpty()) {
      throw syntaxError("The statement is empty");
    }
    if (lexemes.get(0).is("SET")) {
      return new Command.Set(
          Assignment.of(lexemes.subList(1, lexemes.size()), 0, "Write SET name = value"));
    }
    if (lexemes.get(0).is("RESET")) {
      String name = Lexeme.join(lexemes.subList(1, lexemes.size()));
      return new Command.Reset(Optional.of(name).filter(word -> !word.equalsIgnoreCase("ALL")));
    }
    return planned(sql.substring(0, end), lexemes, procedures);
  }

  /** One query with no parameters and no SETTINGS, such as an entity's. */
  public static SqlNode query(String text) {
    if (parse(text, List::of) instanceof Command.Planned planned
        && planned.action() == Action.QUERY
        && !planned.explain()
        && planned.parameterCount() == 0
        && planned.settings().isEmpty()) {
      return planned.tree();
    }
    throw syntaxError("This is not one SELECT without parameters and SETTINGS");
  }

  /** One expression with no parameters, such as a check's. */
  public static SqlNode expression(String text) {
    Statement statement = Statement.of(text);
    List<Lexeme> lexemes = statement.lexemes;
    checkDepth(lexemes);
    if (lexemes.isEmpty() || lexemes.stream().anyMatch(lexeme -> lexeme.is("?", ";"))) {
      throw syntaxError("This is not one expression without parameters");
    }
    UnsupportedSyntax.check(lexemes);
    return read(NameQuoter.quoteNames(statement.sql, lexemes), SqlParser::parseExpression);
  }

  static SqlNode tree(String sql) {
    return read(sql, SqlParser::parseStmt);
  }

  /** A text in the spellings that Calcite parses. */
  private record Statement(String sql, List<Lexeme> lexemes) {
    static Statement of(String text) {
      String written = QuotedNames.standardize(text + "\n");
      List<Lexeme> lexemes = Lexeme.of(written);
      String sql = DialectSpellings.rewrite(written, lexemes);
      return new Statement(sql, sql.equals(written) ? lexemes : Lexeme.of(sql));
    }
  }

  private interface Grammar {
    SqlNode read(SqlParser parser) throws SqlParseException;
  }

  private static SqlNode read(String sql, Grammar grammar) {
    try {
      return grammar.read(SqlParser.create(sql, BABEL));
    } catch (SqlParseException e) {
      if (Throwables.getRootCause(e) instanceof StackOverflowError) {
        throw tooDeep();
      }
      throw syntaxError(e);
    } catch (StackOverflowError e) {
      throw tooDeep();
    }
  }

  /** Calcite quotes what it found, which may be a value that is to be masked, or a part of one. */
  static FloeException syntaxError(Throwable failure) {
    // The rest of the message lists hundreds of tokens that could have come.
    String message = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    String place =
        PLACE
            .matcher(message)
            .results()
            .map(found -> " " + found.group())
            .reduce("", (earlier, last) -> last);
    boolean quotesNoValue =
        message.matches(
            "Incorrect syntax near the keyword.*|Encountered \"(<EOF>|[-+*/<>=(),.|: ]+)\" at.*|[^'\"]*");
    return syntaxError(quotesNoValue ? message : "There is an unexpected word or value" + place);
  }

  static FloeException syntaxError(String problem) {
    return new FloeException(
        ErrorCode.SYNTAX,
        problem,
        "Check the SQL there. Text goes in single quotes, and a name that is a keyword in double"
            + " quotes");
  }

  public static FloeException tooDeep() {
    return new FloeException(
        ErrorCode.TOO_LARGE,
        "The statement is nested too deeply",
        "Use at most %1$s levels of parentheses, %1$s operators such as + or || in a row, %1$s SELECTs in a UNION, and %2$s aggregates in a SELECT"
            .formatted(MOST_DEPTH, MOST_AGGREGATES));
  }

  private static Command planned(
      String sql, List<Lexeme> lexemes, Supplier<List<Signature>> procedures) {
    checkDepth(lexemes);
    Command.Planned command = new ExtensionClauses(sql, lexemes).read(procedures);
    SqlNode tree = command.tree();
    if (!tree.isA(SqlKind.QUERY)
        && tree.getKind() != SqlKind.INSERT
        && !(tree instanceof SqlDescribeSchema)
        && !(tree instanceof SqlDescribeTable table && table.getColumn() == null)) {
      throw FloeException.unsupported(
          "The statement " + tree.getKind(),
          "Use SELECT, INSERT, CREATE TABLE AS, CALL, EXPLAIN, SHOW TABLES, DESCRIBE, SET or RESET");
    }
    if (command.action() == Action.CALL
        && !(tree instanceof SqlSelect call && call.getFrom() == null && call.getWhere() == null)) {
      throw syntaxError("A CALL takes a list of values");
    }
    return command;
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
}
