package io.floe.sql.pushdown;

import io.floe.source.Term;
import io.floe.sql.type.Constants;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.mapping.Mappings;

/** Writes a join of two SELECTs of one source in its dialect. */
record JoinTranslator(SourceSelect left, SourceSelect right) {
  /**
   * Only with an equality between the sides or with no condition at all: a source may have no quick
   * way for others.
   */
  Optional<SourceSelect> translate(JoinRelType type, RexNode condition) {
    int width = left.terms().size();
    int total = width + right.terms().size();
    if (type == JoinRelType.RIGHT) {
      // SQLite has no RIGHT JOIN before 3.39.
      List<Integer> swapped =
          IntStream.range(0, total).map(index -> (index + total - width) % total).boxed().toList();
      RexNode turned = RexUtil.apply(Mappings.source(swapped, total), condition);
      return new JoinTranslator(/* left= */ right, /* right= */ left)
          .translate(JoinRelType.LEFT, turned)
          .map(joined -> joined.selecting(swapped.stream().map(joined.terms()::get).toList()));
    }
    boolean isCross = type == JoinRelType.INNER && condition.isAlwaysTrue();
    if (!type.projectsRight()
        || !(isCross
            || RelOptUtil.conjunctions(condition).stream().anyMatch(part -> isKey(part, width)))) {
      return Optional.empty();
    }
    Optional<SourceSelect> joined =
        left.dialect()
            .join(isCross ? "CROSS" : type.name())
            .flatMap(
                operator ->
                    side(left, type.generatesNullsOnLeft())
                        .flatMap(
                            first ->
                                side(right, type.generatesNullsOnRight())
                                    .map(second -> first.join(operator, second))));
    return isCross
        ? joined
        : joined.flatMap(both -> new ConditionTranslator(both).translate(condition).map(both::on));
  }

  private static boolean isKey(RexNode condition, int leftWidth) {
    if (!condition.isA(SqlKind.EQUALS)) {
      return false;
    }
    List<Integer> columns =
        ((RexCall) condition)
            .getOperands().stream()
                .map(Constants::asCompared)
                .filter(RexInputRef.class::isInstance)
                .map(column -> ((RexInputRef) column).getIndex())
                .toList();
    return columns.size() == 2 && (columns.get(0) < leftWidth) != (columns.get(1) < leftWidth);
  }

  private static Optional<SourceSelect> side(SourceSelect side, boolean mayBeMissing) {
    if (!mayBeMissing) {
      return Optional.of(side);
    }
    List<Term> terms =
        side.terms().stream().flatMap(term -> side.dialect().nullable(term).stream()).toList();
    return terms.size() == side.terms().size()
        ? Optional.of(side.selecting(terms))
        : Optional.empty();
  }
}
