package io.floe.sql.pushdown;

import io.floe.source.PushdownSupport;
import io.floe.source.Term;
import io.floe.sql.relation.CalendarKey;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;

/**
 * Writes a GROUP BY in a source's dialect, if it has only COUNT, MIN, MAX and exact sums. A sum of
 * floats depends on the order of its rows.
 */
record AggregateTranslator(SourceSelect select) {
  /** A sum over as many rows as a long can count has this many more digits. */
  private static final int ROW_DIGITS = 19;

  Optional<SourceSelect> translate(Aggregate aggregate, Map<Integer, CalendarKey> calendarKeys) {
    List<Term> keys = new ArrayList<>();
    Set<String> grouping = new LinkedHashSet<>();
    for (int column : aggregate.getGroupSet()) {
      Term key = select.terms().get(column);
      CalendarKey calendar = calendarKeys.get(column);
      List<String> parts =
          !key.supports(PushdownSupport.KEY)
              ? List.of()
              : calendar == null ? List.of(exact(key).sql()) : fields(key, calendar);
      if (parts.isEmpty()) {
        return Optional.empty();
      }
      grouping.addAll(parts);
      keys.add(calendar == null ? exact(key) : key.as("MIN(" + key.sql() + ")"));
    }
    List<Term> calls =
        aggregate.getAggCallList().stream()
            .flatMap(call -> call(call, aggregate.getInput().getRowType()).stream())
            .toList();
    List<Term> terms = Stream.concat(keys.stream(), calls.stream()).toList();
    return Aggregate.isSimple(aggregate)
            && !terms.isEmpty()
            && terms.size() == aggregate.getRowType().getFieldCount()
        ? Optional.of(select.selecting(terms).grouped(List.copyOf(grouping)))
        : Optional.empty();
  }

  /** Empty unless the source reads them all as the key does. */
  private List<String> fields(Term term, CalendarKey key) {
    ZoneId stored =
        term.is(ColumnType.Kind.DATE) || term.column().instants()
            ? ZoneOffset.UTC
            : term.column().zone();
    List<String> fields =
        key.fields().stream()
            .flatMap(field -> select.dialect().field(term, field).stream())
            .toList();
    return stored.equals(key.zone()) && fields.size() == key.fields().size() ? fields : List.of();
  }

  private Optional<Term> call(AggregateCall call, RelDataType input) {
    if (call.hasFilter() || call.getArgList().size() > 1) {
      return Optional.empty();
    }
    SqlKind kind = call.getAggregation().getKind();
    if (call.getArgList().isEmpty()) {
      return kind == SqlKind.COUNT
          ? Optional.of(number(select.dialect().count("*"), call))
          : Optional.empty();
    }
    Term argument = select.terms().get(call.getArgList().get(0));
    boolean counts = kind == SqlKind.COUNT && !call.isDistinct();
    if (!argument.supports(counts ? PushdownSupport.FILTER : PushdownSupport.KEY)) {
      return Optional.empty();
    }
    return switch (kind) {
      case COUNT ->
          Optional.of(
              number(
                  counts
                      ? select.dialect().count(argument.sql())
                      : select.dialect().countDistinct(argument),
                  call));
      // PostgreSQL has neither for a boolean.
      case MIN, MAX ->
          select
              .dialect()
              .nullable(exact(argument))
              .filter(term -> !term.is(ColumnType.Kind.BOOLEAN))
              .map(term -> term.as(kind + "(" + term.sql() + ")"));
      case SUM, SUM0 ->
          TermTranslator.isExact(argument)
              ? sum(
                  call,
                  argument,
                  TermTranslator.asDecimal(
                      input.getFieldList().get(call.getArgList().get(0)).getType()))
              : Optional.empty();
      default -> Optional.empty();
    };
  }

  private Optional<Term> sum(AggregateCall call, Term argument, ColumnType type) {
    ColumnType wide =
        type.precision() == 0
            ? type
            : ColumnType.decimal(type.precision() + ROW_DIGITS, type.scale());
    return select
        .dialect()
        .decimal(argument.sql(), wide)
        .map(number -> "SUM(" + (call.isDistinct() ? "DISTINCT " : "") + number + ")")
        .map(
            sum ->
                number(
                    call.getAggregation().getKind() == SqlKind.SUM0
                        ? "COALESCE(" + sum + ", 0)"
                        : sum,
                    call));
  }

  /** The term as it is compared exactly, which gives a text another collation than its column's. */
  private Term exact(Term term) {
    return term.is(ColumnType.Kind.TEXT)
        ? new Term(select.dialect().exact(term), term.source().collated("exact"))
        : term;
  }

  private Term number(String sql, AggregateCall call) {
    return select.number(
        sql,
        new Column(
            select.nameFor(call.getArgList()),
            SqlTypes.columnType(call.getType(), ""),
            call.getType().isNullable()));
  }
}
