package io.floe.source;

import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/**
 * How one kind of database spells names, values and operators. What a method returns gives standard
 * SQL's answer and cannot fail; where the database has no such spelling, it returns nothing. A
 * method is only given terms whose {@link PushdownSupport} covers it.
 */
public interface Dialect {
  /** Within the million bytes that SQLite takes by default. */
  int LONGEST_WHERE = 900_000;

  default String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  default String table(String schema, String table) {
    return (schema.isEmpty() ? "" : identifier(schema) + ".") + identifier(table);
  }

  default String text(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  /**
   * A Boolean, BigDecimal, Double, String, LocalDate or LocalDateTime, to compare with that column.
   */
  Optional<String> literal(Column column, Object value);

  /** How to read an integer or a decimal that the database has computed. */
  FetchSpec computedNumber();

  /** How far such a number behaves as in standard SQL. */
  default PushdownSupport supportOfComputed() {
    return PushdownSupport.KEY;
  }

  /** The same value, but a text then compares by code point and without padding. */
  default String exact(Term term) {
    return term.sql();
  }

  default Optional<String> compare(Term term, Comparison operator, Object value) {
    return literal(term.column(), value).map(literal -> operator.of(exact(term), literal));
  }

  /** Whether the term equals one of the values. */
  default Optional<String> in(Term term, List<Object> values) {
    return list(term.column(), values).map(list -> exact(term) + " IN " + list);
  }

  /** The values' literals in parentheses, if each has one. */
  default Optional<String> list(Column column, List<Object> values) {
    List<String> literals =
        values.stream().flatMap(value -> literal(column, value).stream()).toList();
    return Optional.of("(" + String.join(",", literals) + ")")
        .filter(list -> literals.size() == values.size());
  }

  /** The characters of all conditions of one SELECT, beyond which the driver filters by itself. */
  default int longestWhere() {
    return LONGEST_WHERE;
  }

  /** Both are exact numbers, or of one kind. */
  default Optional<String> compare(Term left, Comparison operator, Term right) {
    return Optional.of(operator.of(exact(left), exact(right)));
  }

  /**
   * For a time that {@link #compare} cannot take. It may be a day off, and a value that is no time
   * counts as the latest.
   */
  default Optional<String> compareRoughly(Term term, Comparison operator, LocalDate day) {
    return Optional.empty();
  }

  /**
   * For a timestamp that {@link #compare} cannot take: SQL that is true where the comparison is,
   * and maybe for times near it.
   */
  default Optional<String> candidates(Term term, Comparison operator, LocalDateTime time) {
    return Optional.empty();
  }

  default String isNull(Term term) {
    return term.sql() + " IS NULL";
  }

  /** The pattern has no escape character. */
  default Optional<String> like(Term term, String pattern) {
    return Optional.empty();
  }

  /** One or more keys of an ORDER BY. */
  default String order(Term term, boolean descending, boolean nullsFirst) {
    return exact(term)
        + (descending ? " DESC" : "")
        + (!term.column().nullable() ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST");
  }

  /**
   * An exact number as a decimal that holds it. Arithmetic is exact while its result fits that
   * type.
   */
  default Optional<String> decimal(String number, ColumnType type) {
    return Optional.empty();
  }

  /** What an aggregate or an outer join must be given, for a missing value to come out as NULL. */
  default Optional<Term> nullable(Term term) {
    return Optional.of(term.orNull());
  }

  /**
   * A number that tells that field of dates or timestamps apart, as they are stored or else in UTC.
   * A value outside the calendar has a year of its own.
   */
  default Optional<String> field(Term term, CalendarField field) {
    return Optional.empty();
  }

  /** It counts past 32 bits. */
  default String count(String argument) {
    return "COUNT(" + argument + ")";
  }

  default String countDistinct(Term term) {
    return count("DISTINCT " + exact(term));
  }

  /** Takes CROSS, INNER, LEFT or FULL. */
  default Optional<String> join(String kind) {
    return Optional.of(kind + " JOIN");
  }

  /** A SELECT that ends after that many rows. The second argument is all that follows FROM. */
  default Optional<String> limited(String columns, String from, long rows) {
    return Optional.of("SELECT " + columns + " FROM " + from + " LIMIT " + rows);
  }

  /** One of the columns of the outermost SELECT. */
  default String selected(String expression, int position) {
    return expression;
  }

  /** The outermost SELECT, as it is sent. */
  default String statement(String select) {
    return select;
  }

  /** Without them, only a table's bare columns can be selected. */
  default boolean hasAliases() {
    return true;
  }

  default boolean hasSubqueries() {
    return true;
  }

  /** Whether a user's query may become a subquery. If not, it is sent as it is. */
  default boolean nestsQueries() {
    return true;
  }

  /**
   * A query for the name of a snapshot, in which other connections can run those queries until its
   * transaction ends.
   */
  default Optional<String> snapshotExport(List<String> queries) {
    return Optional.empty();
  }

  /** The same for all of those tables. One that cannot be read does not fail it. */
  default Optional<SourceQuery> snapshotOfTables(String schema, List<String> tables) {
    return Optional.empty();
  }

  /** What follows FROM for a table's rows without those of its children. */
  default String tableAlone(String schema, String table) {
    return table(schema, table);
  }

  /** The first statement of a transaction that reads the snapshot of that name. */
  default String snapshotImport(String name) {
    throw new UnsupportedOperationException();
  }
}
