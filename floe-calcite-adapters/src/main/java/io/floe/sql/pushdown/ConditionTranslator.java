package io.floe.sql.pushdown;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.floe.source.Comparison;
import io.floe.source.PushdownSupport;
import io.floe.source.Term;
import io.floe.sql.type.Constants;
import io.floe.sql.type.PlannerOperators;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;

/**
 * Writes a condition in a source's dialect, if it is on the allow-list: comparisons, IN, LIKE, IS
 * NULL, and AND, OR and NOT over those.
 *
 * <p>NOT is moved down to the comparisons, so nothing depends on how a source tells NULL from
 * false.
 */
record ConditionTranslator(SourceSelect select) {
  /** Oracle takes no longer one, and MariaDB makes a subquery of one of 1,000. */
  private static final int LONGEST_LIST = 999;

  /** SQL that is true for exactly the rows that meet the condition. */
  Optional<String> translate(RexNode condition) {
    return translate(condition, false, PushdownSupport.FILTER);
  }

  /** SQL that is true for the rows that meet the condition, and maybe for others. */
  Optional<String> candidates(RexNode condition) {
    return translate(condition, false, PushdownSupport.CANDIDATES);
  }

  /**
   * SQL that is true where the term has one of those values of its own type, and maybe elsewhere.
   */
  Optional<String> among(Term term, List<Object> values) {
    return term.supports(PushdownSupport.CANDIDATES) ? inLists(term, values) : Optional.empty();
  }

  private Optional<String> translate(RexNode node, boolean negated, PushdownSupport needed) {
    if (node instanceof RexInputRef) {
      return withConstant(node, Comparison.EQUALS, !negated, needed);
    }
    if (!(node instanceof RexCall call)) {
      return Optional.empty();
    }
    List<RexNode> operands = call.getOperands();
    if (call.getOperator().equals(PlannerOperators.IN_LIST)) {
      return in(operands, negated ? PushdownSupport.FILTER : needed)
          .map(test -> negated ? "NOT " + test : test);
    }
    return switch (call.getKind()) {
      case NOT -> translate(operands.get(0), !negated, needed);
      case SEARCH ->
          translate(
              RexUtil.expandSearch(new RexBuilder(new SqlTypes()), null, call), negated, needed);
      case AND, OR -> combine(operands, call.isA(SqlKind.AND) != negated, negated, needed);
      case IS_NULL, IS_NOT_NULL ->
          term(operands.get(0), PushdownSupport.NULL_TEST)
              .map(
                  term ->
                      call.isA(SqlKind.IS_NULL) != negated
                          ? select.dialect().isNull(term)
                          : term.sql() + " IS NOT NULL");
      case LIKE -> like(call).map(test -> negated ? "NOT (" + test + ")" : test);
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          compare(
              operands.get(0),
              negated ? call.getKind().negateNullSafe() : call.getKind(),
              operands.get(1),
              needed);
      default -> Optional.empty();
    };
  }

  private Optional<String> combine(
      List<RexNode> operands, boolean all, boolean negated, PushdownSupport needed) {
    List<String> parts =
        operands.stream().flatMap(operand -> translate(operand, negated, needed).stream()).toList();
    return parts.size() == operands.size()
        ? Optional.of("(" + SourceSelect.chain(all ? " AND " : " OR ", parts) + ")")
        : Optional.empty();
  }

  private Optional<String> in(List<RexNode> operands, PushdownSupport needed) {
    List<RexNode> constants = Util.skip(operands);
    // SQLite and ClickHouse find floats in a list by other rules than those of an equality.
    return term(operands.get(0), needed)
        .filter(term -> !term.is(ColumnType.Kind.FLOAT))
        .flatMap(
            term -> {
              List<Object> values =
                  constants.stream()
                      .flatMap(
                          constant ->
                              Constants.valueOf(constant)
                                  .flatMap(value -> asValueOf(term.type(), value))
                                  .flatMap(value -> asStored(term.column(), value))
                                  .stream())
                      .toList();
              return values.size() == constants.size() ? inLists(term, values) : Optional.empty();
            });
  }

  private Optional<String> inLists(Term term, List<Object> values) {
    List<List<Object>> lists = Lists.partition(values, LONGEST_LIST);
    List<String> tests =
        lists.stream().flatMap(list -> select.dialect().in(term, list).stream()).toList();
    return Optional.of("(" + SourceSelect.chain(" OR ", tests) + ")")
        .filter(sql -> tests.size() == lists.size());
  }

  private Optional<String> like(RexCall call) {
    if (!call.getOperator().equals(SqlStdOperatorTable.LIKE) || call.getOperands().size() > 2) {
      return Optional.empty();
    }
    return term(call.getOperands().get(0), PushdownSupport.FILTER)
        .filter(term -> term.is(ColumnType.Kind.TEXT))
        .flatMap(
            term ->
                Constants.valueOf(call.getOperands().get(1))
                    .flatMap(pattern -> asValueOf(term.type(), pattern))
                    .flatMap(pattern -> select.dialect().like(term, (String) pattern)));
  }

  private Optional<String> compare(
      RexNode left, SqlKind kind, RexNode right, PushdownSupport needed) {
    Comparison operator = Comparison.valueOf(kind.name());
    if (RexUtil.isConstant(right)) {
      return Constants.valueOf(right).flatMap(value -> withConstant(left, operator, value, needed));
    }
    if (RexUtil.isConstant(left)) {
      return compare(right, kind.reverse(), left, needed);
    }
    return term(left, PushdownSupport.KEY)
        .flatMap(
            first ->
                term(right, PushdownSupport.KEY)
                    .filter(second -> areAlike(first, second))
                    .flatMap(second -> select.dialect().compare(first, operator, second)));
  }

  private Optional<String> withConstant(
      RexNode side, Comparison operator, Object value, PushdownSupport needed) {
    Optional<Term> term = term(side, PushdownSupport.CANDIDATES);
    Optional<Object> stored =
        term.flatMap(
            known ->
                asValueOf(known.type(), value).flatMap(typed -> asStored(known.column(), typed)));
    if (stored.isEmpty()) {
      return Optional.empty();
    }
    return term.filter(
            known ->
                known.supports(operator == Comparison.EQUALS ? needed : PushdownSupport.FILTER))
        .flatMap(known -> select.dialect().compare(known, operator, stored.get()))
        .or(
            () ->
                needed == PushdownSupport.CANDIDATES && stored.get() instanceof LocalDateTime time
                    ? select.dialect().candidates(term.orElseThrow(), operator, time)
                    : Optional.empty());
  }

  private Optional<Term> term(RexNode node, PushdownSupport needed) {
    return new TermTranslator(select)
        .translate(Constants.asCompared(node))
        .filter(term -> term.supports(needed));
  }

  /** Wall clocks of two zones do not compare as their instants do. */
  private static boolean areAlike(Term first, Term second) {
    return (TermTranslator.isExact(first) && TermTranslator.isExact(second))
        || (first.is(second.type().kind())
            && (!first.is(ColumnType.Kind.TIMESTAMP)
                || first.column().zone().equals(second.column().zone())));
  }

  private static Optional<Object> asValueOf(ColumnType type, Object value) {
    boolean matches =
        switch (type.kind()) {
          case BOOLEAN -> value instanceof Boolean;
          case INTEGER, DECIMAL -> value instanceof BigDecimal;
          case FLOAT -> value instanceof Double number && Double.isFinite(number);
          // Half of a surrogate pair would be sent as a question mark.
          case TEXT -> value instanceof String text && UTF_8.newEncoder().canEncode(text);
          case DATE -> value instanceof LocalDate;
          case TIMESTAMP -> value instanceof LocalDateTime;
          case BINARY, TIME -> false;
        };
    return matches ? Optional.of(value) : Optional.empty();
  }

  /**
   * An instant as the wall-clock time that the source compares. Absent in a repeated hour, where
   * that is ambiguous.
   */
  private static Optional<Object> asStored(Column column, Object value) {
    if (!(value instanceof LocalDateTime instant)) {
      return Optional.of(value);
    }
    LocalDateTime wallClock =
        LocalDateTime.ofInstant(instant.toInstant(ZoneOffset.UTC), column.zone());
    return column.zone().getRules().getTransition(wallClock) == null
        ? Optional.of(wallClock)
        : Optional.empty();
  }
}
