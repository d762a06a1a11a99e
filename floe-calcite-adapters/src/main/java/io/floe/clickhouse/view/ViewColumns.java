package io.floe.clickhouse.view;

import com.google.common.collect.Iterables;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.TargetTable;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Traces the columns of a view's table back to those of the graph's root. It knows only a plain
 * SELECT from the view's source, and leaves out whatever it cannot be sure of.
 */
final class ViewColumns {
  /** With these, an output row no longer has its values from one row of the source. */
  private static final Set<String> UNTRACEABLE =
      Set.of(
          "UNION",
          "INTERSECT",
          "EXCEPT",
          "ARRAY",
          "RIGHT",
          "FULL",
          "PASTE",
          "WITH",
          "ROLLUP",
          "CUBE",
          "GROUPING",
          "APPLY",
          "REPLACE",
          "LIMIT",
          "DISTINCT");

  private final ViewGraph graph;

  ViewColumns(ViewGraph graph) {
    this.graph = graph;
  }

  /**
   * An expression of that table's columns as one of the root's, if it is the same by every way
   * there.
   */
  Optional<String> overRoot(TableName table, String expression) {
    if (table.equals(graph.root().name())) {
      return substitute(
          expression,
          name -> Optional.of(Sql.name(name)).filter(any -> graph.root().stored().contains(name)));
    }
    return substitute(
        expression,
        column -> {
          List<Optional<String>> ways =
              graph.edgesInto(table).stream().map(edge -> origin(edge, column)).distinct().toList();
          return ways.size() == 1 ? ways.get(0) : Optional.empty();
        });
  }

  private Optional<String> origin(ViewGraph.Edge edge, String column) {
    TargetTable source = graph.table(edge.source());
    TargetTable table = graph.table(edge.view().table());
    if (!table.writable().contains(column)) {
      return Optional.empty();
    }
    String type = table.typeOf(column);
    return output(edge, column)
        .flatMap(
            output -> {
              List<SqlToken> tokens = SqlToken.of(output);
              boolean keepsType =
                  tokens.size() == 1
                      && source.stored().contains(tokens.get(0).value())
                      && source.typeOf(tokens.get(0).value()).equals(type);
              return overRoot(
                  source.name(),
                  keepsType ? output : "CAST(" + output + ", " + Sql.text(type) + ")");
            });
  }

  /** What the view selects under that name, in terms of its source's columns. */
  private static Optional<String> output(ViewGraph.Edge edge, String column) {
    String sql = edge.view().query().sql();
    List<SqlToken> tokens = SqlToken.of(sql);
    int from = Iterables.indexOf(tokens, token -> token.isOutermost("FROM"));
    if (!SqlToken.isAt(tokens, 0, "SELECT")
        || !SqlToken.tableAt(tokens, from + 1).equals(Optional.of(edge.source()))
        || tokens.stream()
            .anyMatch(
                token ->
                    token.text().equals("OVER")
                        || (token.depth() == 0 && UNTRACEABLE.contains(token.text())))
        || Collections.frequency(edge.view().query().tables(), edge.source()) > 1) {
      return Optional.empty();
    }
    String table =
        SqlToken.isAt(tokens, from + 4, "AS")
            ? tokens.get(from + 5).value()
            : edge.source().table();
    // An alias hides the column of its name, in all but its own expression.
    Set<String> aliases = new HashSet<>();
    IntStream.range(1, tokens.size())
        .filter(place -> SqlToken.isAt(tokens, place - 1, "AS"))
        .forEach(place -> aliases.add(tokens.get(place).value()));
    for (String item :
        SqlToken.split(sql.substring(tokens.get(0).end(), tokens.get(from).start()))) {
      List<SqlToken> words = SqlToken.of(item);
      int last = words.size() - 1;
      boolean isAliased = SqlToken.isAt(words, last - 1, "AS");
      if (item.equals("*") && !aliases.contains(column)) {
        return Optional.of(Sql.name(column));
      }
      if (words.get(last).value().equals(column)
          && (isAliased || (last == 0 && !aliases.contains(column)))) {
        aliases.remove(column);
        String expression = isAliased ? item.substring(0, words.get(last - 1).start()) : item;
        return Optional.of(unqualified(expression, table))
            .filter(own -> Collections.disjoint(SqlToken.namesIn(own), aliases));
      }
    }
    return Optional.empty();
  }

  private static String unqualified(String expression, String table) {
    List<SqlToken> tokens = SqlToken.of(expression);
    StringBuilder bare = new StringBuilder(expression);
    for (int place = tokens.size() - 2; place >= 0; place--) {
      if (SqlToken.tableAt(tokens, place)
          .filter(name -> name.database().equals(table))
          .isPresent()) {
        bare.delete(tokens.get(place).start(), tokens.get(place + 1).end());
      }
    }
    return bare.toString().strip();
  }

  /** Absent unless each name in the expression has a value. */
  static Optional<String> substitute(String expression, Function<String, Optional<String>> values) {
    List<SqlToken> tokens = SqlToken.of(expression);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (int place = 0; place < tokens.size(); place++) {
      SqlToken token = tokens.get(place);
      if (token.isName() && !SqlToken.isAt(tokens, place + 1, "(")) {
        Optional<String> value = values.apply(token.value());
        if (value.isEmpty() || SqlToken.isAt(tokens, place + 1, ".")) {
          return Optional.empty();
        }
        result.append(expression, copied, token.start()).append(value.get());
        copied = token.end();
      }
    }
    return Optional.of(result.append(expression.substring(copied)).toString());
  }
}
