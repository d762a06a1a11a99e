package io.floe.clickhouse.probe;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.TargetTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of a target's own reasons to refuse a row: a constraint, an expression that may fail, or a
 * flag of its engine.
 *
 * @param column the one that it is about, if there is one
 * @param holds SQL that is true for a row which the table takes. For any other it is false or NULL,
 *     or throws
 * @param reason for a rejected row
 */
public record TableRule(Optional<String> column, String holds, String reason) {
  private static final Pattern CONSTRAINT =
      Pattern.compile("(?s)CONSTRAINT (`.*?`|\\w+) CHECK (.*)");
  private static final Pattern INDEX = Pattern.compile("(?s)INDEX (`.*?`|\\w+) (.*) TYPE .*");

  /** The usual keys, of columns and of functions that take any date or number. */
  private static final Pattern PLAIN_KEY =
      Pattern.compile(
          "(?:(?:tuple|to(?:YYYY\\w*|Date|Year|Month|Monday|StartOf\\w+)|\\w+Hash\\d+)?\\(|\\w++(?!\\()|`[^`]*+`|[), ]|% [1-9])*+");

  private static final Pattern CONVERSION = Pattern.compile("\\bto\\w+\\(([^()]*)");

  /** Those that an INSERT of these columns is held to by ClickHouse itself. */
  static List<TableRule> enforcedBy(TargetTable table, List<String> fed) {
    List<TableRule> rules = new ArrayList<>();
    for (TargetTable.Field field : table.columns()) {
      if (field.isStored()
          && !fed.contains(field.name())
          && !columnsIn(field.expression(), table).isEmpty()) {
        rules.add(
            new TableRule(
                Optional.of(field.name()),
                computes(Sql.name(field.name())),
                "the " + field.kind() + " expression of " + field.name() + " fails"));
      }
    }
    addKey("the partition key", table.partitionKey(), table, rules);
    addKey("the sorting key", table.engine().sortingKey(), table, rules);
    for (String element : SqlToken.arguments(table.definition())) {
      Matcher constraint = CONSTRAINT.matcher(element);
      Matcher index = INDEX.matcher(element);
      if (constraint.matches()) {
        rules.add(
            new TableRule(
                Optional.empty(),
                constraint.group(2),
                "the constraint " + constraint.group(1) + " does not hold"));
      } else if (index.matches()) {
        addKey("the index " + index.group(1), index.group(2), table, rules);
      }
    }
    return rules;
  }

  static TableRule of(TableEngine.Flag flag, TableEngine engine) {
    return new TableRule(
        Optional.of(flag.column()),
        "%s IN (%s)".formatted(Sql.name(flag.column()), Joiner.on(", ").join(flag.allowed())),
        "%s takes only %s there".formatted(engine.name(), Joiner.on(" or ").join(flag.allowed())));
  }

  /** The columns that an expression names, and maybe others whose names are words of it. */
  static List<TargetTable.Field> columnsIn(String expression, TargetTable table) {
    Set<String> words = SqlToken.namesIn(expression);
    return words.isEmpty()
        ? List.of()
        : table.columns().stream()
            .filter(
                field ->
                    words.contains(field.name())
                        || words.containsAll(Splitter.on('.').splitToList(field.name())))
            .toList();
  }

  private static void addKey(
      String name, String expression, TargetTable table, List<TableRule> rules) {
    boolean parsesText =
        CONVERSION
            .matcher(expression)
            .results()
            .flatMap(call -> columnsIn(call.group(1), table).stream())
            .anyMatch(field -> field.type().contains("String"));
    if (parsesText || !PLAIN_KEY.matcher(expression).matches()) {
      rules.add(
          new TableRule(
              Optional.empty(),
              computes(expression.replace(" DESC", "")),
              "the expression of " + name + " fails"));
    }
  }

  /** Unlike ignore(), this is never optimized away. */
  private static String computes(String expressions) {
    return "toString(tuple(" + expressions + ")) != ''";
  }
}
