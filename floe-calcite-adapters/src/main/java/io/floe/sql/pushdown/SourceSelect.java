package io.floe.sql.pushdown;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.floe.source.Dialect;
import io.floe.source.SourceColumn;
import io.floe.source.Term;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One SELECT in a source's dialect. Every column is named with its table's alias, since a bare name
 * may be taken for an alias, or by SQLite for a text.
 *
 * @param from all that follows FROM and precedes WHERE
 * @param depth how many levels of subqueries that has
 */
record SourceSelect(
    Dialect dialect,
    String from,
    int depth,
    List<Term> terms,
    List<String> conditions,
    List<String> order,
    OptionalLong mostRows) {
  /** SQLite's parser ends at about 15 levels. */
  private static final int MOST_DEPTH = 10;

  private static final int LONGEST_CHAIN = 100;

  /** Takes a quoted name, or a subquery. */
  static SourceSelect of(Dialect dialect, String table, List<SourceColumn> columns) {
    if (!dialect.hasAliases()) {
      return over(
          dialect,
          table,
          0,
          columns.stream()
              .map(column -> new Term(dialect.identifier(column.column().name()), column))
              .toList());
    }
    // ClickHouse would look for t.x inside a JSON column t.
    String alias =
        Stream.iterate("t", name -> name + "t")
            .filter(
                name -> columns.stream().noneMatch(column -> column.column().name().equals(name)))
            .findFirst()
            .orElseThrow();
    return over(
        dialect,
        table + " " + alias,
        0,
        columns.stream()
            .map(
                column ->
                    new Term(alias + "." + dialect.identifier(column.column().name()), column))
            .toList());
  }

  private static SourceSelect over(Dialect dialect, String from, int depth, List<Term> terms) {
    return new SourceSelect(
        dialect, from, depth, terms, List.of(), List.of(), OptionalLong.empty());
  }

  /** With that word after the table's alias. */
  SourceSelect modified(String modifier) {
    return over(dialect, from + " " + modifier, depth, terms);
  }

  /** With no terms, a constant stands in, so that rows can be counted. */
  SourceSelect selecting(List<Term> others) {
    return new SourceSelect(
        dialect,
        from,
        depth,
        !others.isEmpty()
            ? others
            : dialect.hasAliases()
                ? List.of(number("(1)", new Column("one", ColumnType.signed(32), false)))
                : terms.subList(0, 1),
        conditions,
        order,
        mostRows);
  }

  /** For an integer or a decimal that the database computes. */
  Term number(String sql, Column column) {
    return new Term(
        sql, new SourceColumn(column, dialect.computedNumber(), dialect.supportOfComputed()));
  }

  /** What a message calls a value that is computed from those terms. */
  String nameFor(List<Integer> sources) {
    return sources.stream().map(index -> terms.get(index).column().name()).collect(joining(" or "));
  }

  SourceSelect where(String condition) {
    return whereAll(List.of(condition));
  }

  SourceSelect whereAll(List<String> more) {
    return new SourceSelect(
        dialect,
        from,
        depth,
        terms,
        Stream.concat(conditions.stream(), more.stream()).toList(),
        order,
        mostRows);
  }

  /** Some databases refuse a key that is repeated. */
  SourceSelect orderedBy(List<String> keys) {
    return new SourceSelect(
        dialect, from, depth, terms, conditions, keys.stream().distinct().toList(), mostRows);
  }

  Optional<SourceSelect> limit(long rows) {
    return dialect
        .limited("", "", rows)
        .map(
            spelled ->
                new SourceSelect(
                    dialect,
                    from,
                    depth,
                    terms,
                    conditions,
                    order,
                    OptionalLong.of(Math.min(rows, mostRows.orElse(rows)))));
  }

  boolean canNest() {
    return depth < MOST_DEPTH && dialect.hasSubqueries();
  }

  /** The same rows in any order, from a SELECT that has no limit of its own. */
  SourceSelect unlimited() {
    return mostRows.isEmpty() ? orderedBy(List.of()) : nested("t", depth, "");
  }

  /** A row for each group, of which the terms are keys and aggregates. */
  SourceSelect grouped(List<String> keys) {
    return nested("t", depth, keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
  }

  /** A join that selects both sides' terms. The caller adds any condition with {@link #on}. */
  SourceSelect join(String operator, SourceSelect right) {
    int level = Math.max(depth, right.depth);
    SourceSelect first = nested("l", level, "");
    SourceSelect second = right.nested("r", level, "");
    return over(
        dialect,
        first.from + " " + operator + " " + second.from,
        level + 1,
        Stream.concat(first.terms.stream(), second.terms.stream()).toList());
  }

  SourceSelect on(String condition) {
    return over(dialect, from + " ON " + condition, depth, terms);
  }

  /** The SQL to run, with each term in the form in which it is fetched. */
  String sql() {
    return dialect.statement(
        sql(
            IntStream.range(0, terms.size())
                .mapToObj(
                    index ->
                        dialect.selected(
                            terms.get(index).source().fetchSpec().of(terms.get(index).sql()),
                            index)),
            ""));
  }

  private SourceSelect nested(String alias, int level, String grouping) {
    // No two levels share a name, which ClickHouse's older analyzer would confuse.
    IntFunction<String> name = index -> alias + (level + 1) + "_" + index;
    SourceSelect inner = mostRows.isEmpty() ? orderedBy(List.of()) : this;
    String sql =
        inner.sql(
            IntStream.range(0, terms.size())
                .mapToObj(index -> terms.get(index).sql() + " AS " + name.apply(index)),
            grouping);
    return over(
        dialect,
        "(" + sql + ") " + alias,
        level + 1,
        IntStream.range(0, terms.size())
            .mapToObj(index -> terms.get(index).as(alias + "." + name.apply(index)))
            .toList());
  }

  private String sql(Stream<String> selected, String grouping) {
    String columns = selected.collect(joining(", "));
    String rest =
        from
            + (conditions.isEmpty() ? "" : " WHERE " + chain(" AND ", conditions))
            + grouping
            + (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order));
    return mostRows.isEmpty()
        ? "SELECT " + columns + " FROM " + rest
        : dialect.limited(columns, rest, mostRows.getAsLong()).orElseThrow();
  }

  /** Joins conditions, a long list in groups: SQLite refuses a chain of 1,000. */
  static String chain(String operator, List<String> parts) {
    return parts.size() <= LONGEST_CHAIN
        ? String.join(operator, parts)
        : chain(
            operator,
            Lists.transform(
                Lists.partition(parts, LONGEST_CHAIN),
                group -> "(" + String.join(operator, group) + ")"));
  }
}
