package io.floe.clickhouse.client;

import static java.util.stream.Collectors.joining;

import io.floe.source.CalendarField;
import io.floe.source.Comparison;
import io.floe.source.Dialect;
import io.floe.source.FetchFormat;
import io.floe.source.FetchSpec;
import io.floe.source.PushdownSupport;
import io.floe.source.Term;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes names, literals and operators in ClickHouse's SQL, where a backslash escapes. Standard
 * behaviour comes from functions and not from settings, which would also change what a view gives.
 */
public final class ClickHouseDialect implements Dialect {
  private static final int DECIMAL_DIGITS = 76;

  @Override
  public String identifier(String name) {
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`";
  }

  @Override
  public String text(String value) {
    return "'" + value.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
  }

  /** Only a value of the column's own type: for any other the server would round, clamp or fail. */
  @Override
  public Optional<String> literal(Column column, Object value) {
    ColumnType type = column.type();
    if (value instanceof BigDecimal number) {
      return number(type, number.stripTrailingZeros());
    }
    if (value instanceof Double number) {
      // From its bits, since the server's reading of a float is not always the nearest.
      return Optional.of(
          "reinterpretAsFloat64(toInt64(%s))".formatted(Double.doubleToLongBits(number)));
    }
    if (value instanceof LocalDate date) {
      return type.holds(date.toEpochDay())
          ? Optional.of("toDate32(" + text(date.toString()) + ")")
          : Optional.empty();
    }
    if (value instanceof LocalDateTime time) {
      boolean fits =
          type.holds(time.toEpochSecond(ZoneOffset.UTC))
              && time.getYear() >= 1900
              && time.getYear() < 2262
              && time.get(ChronoField.NANO_OF_SECOND) % Cell.tenTo(9 - type.scale()) == 0;
      return fits
          ? Optional.of(
              "toDateTime64(%s, %s, 'UTC')".formatted(text(CellText.of(time)), type.scale()))
          : Optional.empty();
    }
    return Optional.of(value instanceof String string ? text(string) : value.toString());
  }

  @Override
  public FetchSpec computedNumber() {
    return new FetchSpec("toString(%s)", FetchFormat.ASCII);
  }

  /** Under transform_null_in, a NULL would be found to be in no list. */
  @Override
  public Optional<String> in(Term term, List<Object> values) {
    return Dialect.super
        .in(term, values)
        .map(
            test ->
                term.column().nullable()
                    ? "if(isNull(%s), NULL, %s)".formatted(term.sql(), test)
                    : test);
  }

  /** Within the server's usual max_query_size and max_ast_elements. */
  @Override
  public int longestWhere() {
    return 100_000;
  }

  /** Here NaN fails every comparison but <>. */
  @Override
  public Optional<String> compare(Term term, Comparison operator, Object value) {
    boolean nanPasses =
        term.is(ColumnType.Kind.FLOAT)
            && (operator == Comparison.GREATER_THAN
                || operator == Comparison.GREATER_THAN_OR_EQUAL);
    return Dialect.super
        .compare(term, operator, value)
        .map(test -> nanPasses ? "(%s OR isNaN(%s))".formatted(test, term.sql()) : test);
  }

  /**
   * Two decimals or timestamps are brought to one scale within the wider type, and may overflow it.
   */
  @Override
  public Optional<String> compare(Term left, Comparison operator, Term right) {
    if (!left.is(ColumnType.Kind.DECIMAL) && !right.is(ColumnType.Kind.DECIMAL)) {
      return Dialect.super
          .compare(left, operator, right)
          .filter(test -> left.type().scale() == right.type().scale());
    }
    int scale = Math.max(left.type().scale(), right.type().scale());
    ColumnType both =
        ColumnType.decimal(Math.max(wholeDigits(left), wholeDigits(right)) + scale, scale);
    return decimal(left.sql(), both)
        .flatMap(first -> decimal(right.sql(), both).map(second -> operator.of(first, second)));
  }

  @Override
  public Optional<String> like(Term term, String pattern) {
    return Optional.of(term.sql() + " LIKE " + text(pattern.replace("\\", "\\\\")));
  }

  /** NaN would stand beside the NULLs, and -0 before 0. */
  @Override
  public String order(Term term, boolean descending, boolean nullsFirst) {
    return (term.is(ColumnType.Kind.FLOAT) ? Stream.of("isNaN(%s)", "(%s + 0)") : Stream.of("%s"))
        .map(key -> Dialect.super.order(term.as(key.formatted(term.sql())), descending, nullsFirst))
        .collect(joining(", "));
  }

  @Override
  public Optional<String> decimal(String number, ColumnType type) {
    return type.precision() > 0 && type.precision() <= DECIMAL_DIGITS
        ? Optional.of(
            "CAST(%s, 'Nullable(Decimal(%s, %s))')"
                .formatted(number, type.precision(), type.scale()))
        : Optional.empty();
  }

  /** Else a missing value is 0. An Array cannot be made Nullable. */
  @Override
  public Optional<Term> nullable(Term term) {
    return term.supports(PushdownSupport.FILTER)
        ? Optional.of(term.as("toNullable(" + term.sql() + ")").orNull())
        : Optional.empty();
  }

  /** Whatever zone the column or the server has. */
  @Override
  public Optional<String> field(Term term, CalendarField field) {
    String function =
        switch (field) {
          case YEAR -> "toYear";
          case QUARTER -> "toQuarter";
          case MONTH -> "toMonth";
          case DAY -> "toDayOfMonth";
        };
    return Optional.of(
        function + "(" + term.sql() + (term.is(ColumnType.Kind.TIMESTAMP) ? ", 'UTC')" : ")"));
  }

  /** Over nothing but NULLs, it gives NULL. */
  @Override
  public String countDistinct(Term term) {
    return "ifNull(uniqExact(" + term.sql() + "), 0)";
  }

  /** Whatever join_default_strictness says. */
  @Override
  public Optional<String> join(String kind) {
    return Optional.of((kind.equals("CROSS") ? "" : "ALL ") + kind + " JOIN");
  }

  private static int wholeDigits(Term number) {
    return number.is(ColumnType.Kind.INTEGER)
        ? String.valueOf(Long.MAX_VALUE).length()
        : number.type().precision() - number.type().scale();
  }

  private Optional<String> number(ColumnType type, BigDecimal number) {
    if (number.scale() > type.scale()) {
      return Optional.empty();
    }
    // An integer literal beyond 64 bits, and any with a point, would be read as a float.
    if (number.scale() <= 0
        && number.toBigInteger().bitLength() < Long.SIZE
        && type.kind() == ColumnType.Kind.INTEGER) {
      return Optional.of(number.toPlainString());
    }
    boolean fits =
        type.kind() == ColumnType.Kind.DECIMAL
            && number.precision() - number.scale() <= type.precision() - type.scale();
    return fits
        ? Optional.of(
            "CAST(%s, 'Decimal(%s, %s)')"
                .formatted(text(number.toPlainString()), type.precision(), type.scale()))
        : Optional.empty();
  }
}
