package io.floe.sql.parse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Takes out of a statement what Calcite has no syntax for: EXPLAIN, SETTINGS, OVERWRITE, BY NAME
 * and CALL. Each is written over, not cut, so that an error's line and column stay true.
 */
final class ExtensionClauses {

  private final StringBuilder sql;
  private final List<Lexeme> lexemes;

  ExtensionClauses(String sql, List<Lexeme> lexemes) {
    this.sql = new StringBuilder(sql);
    this.lexemes = new ArrayList<>(lexemes);
  }

  Command.Planned read(Supplier<List<Signature>> procedures) {
    int parameters = parametersBefore(lexemes.size());
    boolean explain = at(0).is("EXPLAIN");
    if (explain) {
      blank(0, at(1).is("PLAN") && at(2).is("FOR") ? 3 : 1);
    }
    if (at(0).is("{") && at(lexemes.size() - 1).is("}")) {
      blank(0, 1);
      blank(lexemes.size() - 1, lexemes.size());
    }
    if (lexemes.isEmpty()) {
      throw CommandParser.syntaxError("The statement is incomplete");
    }
    boolean creates = at(0).is("CREATE") && createTableAs();
    UnsupportedSyntax.check(creates ? lexemes.subList(1, lexemes.size()) : lexemes);
    List<Assignment> settings = settings();
    Optional<Signature> called =
        at(0).is("CALL") ? Optional.of(call(procedures.get())) : Optional.empty();
    Action action =
        called.isPresent()
            ? Action.CALL
            : creates ? Action.CREATE : at(0).is("INSERT") ? insert() : Action.QUERY;
    boolean byName = action.isInsert() && !creates && byName();
    return new Command.Planned(
        action,
        called,
        NameQuoter.quoteNames(sql.toString(), lexemes),
        byName,
        settings,
        explain,
        parameters);
  }

  private List<Assignment> settings() {
    int start =
        IntStream.range(1, lexemes.size())
            .filter(this::startsSettings)
            .findFirst()
            .orElse(lexemes.size());
    List<Assignment> settings = new ArrayList<>();
    int parameter = parametersBefore(start);
    for (int from = start + 1, to = from; to <= lexemes.size(); to++) {
      if (to == lexemes.size() || at(to).is(",")) {
        Assignment next =
            Assignment.of(
                lexemes.subList(from, to),
                parameter,
                "End the whole statement with SETTINGS name = value, name = value");
        parameter += next.written().isEmpty() ? 1 : 0;
        settings.add(next);
        from = to + 1;
      }
    }
    blank(start, lexemes.size());
    return List.copyOf(settings);
  }

  /** The word is also a common name for a column or a table. */
  private boolean startsSettings(int index) {
    return at(index).is("SETTINGS")
        && !at(index - 1).is(".")
        && !at(index + 1).is("=", ".", ",", "AND", "OR", "WHERE", "ON")
        && (at(index + 2).is("=")
            || (at(index + 1).is("floe", "clickhouse") && at(index + 2).is(".")));
  }

  /** Turns CREATE TABLE name AS into INSERT INTO name. Returns false for any other CREATE. */
  private boolean createTableAs() {
    int as = 3;
    while (at(as).is(".")) {
      as += 2;
    }
    if (!at(1).is("TABLE") || !at(as).is("AS") || !at(as + 1).is("SELECT", "WITH", "VALUES", "(")) {
      return false;
    }
    sql.replace(at(0).start(), at(0).end(), "INSERT").replace(at(1).start(), at(1).end(), "INTO ");
    blank(as, as + 1);
    return true;
  }

  private Action insert() {
    boolean overwrites = at(1).is("OVERWRITE");
    if (overwrites && at(2).is("INTO")) {
      blank(1, 2);
    } else if (overwrites) {
      sql.replace(at(1).start(), at(1).end(), "INTO     ");
    }
    if (at(2).is("TABLE")) {
      blank(2, 3);
    }
    return overwrites ? Action.OVERWRITE : Action.INSERT;
  }

  private boolean byName() {
    for (int i = 1;
        i < lexemes.size() && !(at(i).is("SELECT", "VALUES", "WITH") && !at(i - 1).is("."));
        i++) {
      if (at(i).is("BY") && at(i + 1).is("NAME")) {
        blank(i, i + 2);
        return true;
      }
    }
    return false;
  }

  private Signature call(List<Signature> procedures) {
    int open = Iterables.indexOf(lexemes, lexeme -> lexeme.is("("));
    int nameEnd = open < 0 ? lexemes.size() : open;
    String name = Lexeme.join(lexemes.subList(1, nameEnd)).toLowerCase(Locale.ROOT);

    Map<String, Signature> known =
        Maps.uniqueIndex(procedures, procedure -> "floe." + procedure.name());
    Signature called = known.get(name);
    if (called == null) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "There is no procedure " + name,
          Spelling.suggest(name, known.keySet()));
    }
    if (open >= 0 && !at(lexemes.size() - 1).is(")")) {
      throw CommandParser.syntaxError("A CALL ends with its arguments in parentheses");
    }
    int start = at(0).start();
    blank(open < 0 ? lexemes.size() : lexemes.size() - 1, lexemes.size());
    blank(0, open < 0 ? nameEnd : open + 1);
    sql.replace(start, start + 9, lexemes.isEmpty() ? "SELECT 0 " : "SELECT 0,");
    return called;
  }

  private int parametersBefore(int end) {
    return (int) lexemes.subList(0, end).stream().filter(lexeme -> lexeme.is("?")).count();
  }

  private Lexeme at(int index) {
    return Lexeme.at(lexemes, index);
  }

  private void blank(int from, int to) {
    if (from < to) {
      int start = at(from).start();
      int end = at(to - 1).end();
      sql.replace(
          start, end, CharMatcher.noneOf("\r\n").replaceFrom(sql.substring(start, end), ' '));
      lexemes.subList(from, to).clear();
    }
  }
}
