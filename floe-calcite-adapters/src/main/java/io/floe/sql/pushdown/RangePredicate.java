package io.floe.sql.pushdown;

import io.floe.source.Comparison;
import io.floe.source.Dialect;
import io.floe.source.PushdownSupport;
import io.floe.source.Term;
import io.floe.type.Cell;
import io.floe.type.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Writes the SQL that compares a column with a number or a wall-clock time, for partition ranges
 * and watermarks, as precisely as its database allows.
 */
record RangePredicate(Dialect dialect, Term term) {
  /** More than two zones can differ by. */
  private static final int SLACK_DAYS = 2;

  /** Of {@code <} and {@code >=} with one value, exactly one holds for any row that is not NULL. */
  Optional<String> test(Comparison operator, Object value) {
    if (value instanceof BigDecimal number) {
      return TermTranslator.isExact(term)
          ? dialect.compare(
              term, operator, number.setScale(term.type().scale(), RoundingMode.FLOOR))
          : Optional.empty();
    }
    LocalDateTime time = (LocalDateTime) value;
    Object exact =
        term.is(ColumnType.Kind.DATE) ? time.toLocalDate() : time.truncatedTo(ChronoUnit.MICROS);
    return (isExactTime() ? dialect.compare(term, operator, exact) : Optional.<String>empty())
        .or(() -> dialect.compareRoughly(term, operator, time.toLocalDate()));
  }

  /**
   * SQL that holds at least where the column, cast as the gate does, is NULL or not below that
   * number, date or instant.
   */
  Optional<String> since(Cell start) {
    Object value =
        switch (start.form()) {
          case DATE -> withSlack(LocalDate.ofEpochDay(start.number()).atStartOfDay());
          case TIMESTAMP ->
              withSlack(
                  LocalDateTime.ofInstant(
                      start.timestamp().toInstant(ZoneOffset.UTC), term.column().zone()));
          default -> start.decimal();
        };
    return test(Comparison.GREATER_THAN_OR_EQUAL, value).map(this::orNull);
  }

  String orNull(String test) {
    return term.column().nullable() ? "(" + test + " OR " + dialect.isNull(term) + ")" : test;
  }

  private LocalDateTime withSlack(LocalDateTime time) {
    return isExactTime() ? time : time.minusDays(SLACK_DAYS);
  }

  private boolean isExactTime() {
    return (term.is(ColumnType.Kind.DATE) || term.is(ColumnType.Kind.TIMESTAMP))
        && term.supports(PushdownSupport.FILTER);
  }
}
