package io.floe.sql.plan;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.floe.sql.type.Constants;
import io.floe.sql.type.PlannerOperators;
import io.floe.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Gathers the many equalities that Calcite makes of a long IN list into one call, which a source
 * gets as a list and the driver tests with a set.
 */
final class InLists extends RexShuttle {
  private static final int FEWEST_VALUES = 21;

  private final RexBuilder builder;

  private InLists(RexBuilder builder) {
    this.builder = builder;
  }

  static RelNode gather(RelNode query) {
    InLists lists = new InLists(query.getCluster().getRexBuilder());
    return query.accept(
        new RelHomogeneousShuttle() {
          @Override
          public RelNode visit(RelNode rel) {
            return super.visit(rel).accept(lists);
          }
        });
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery subquery) {
    return ((RexSubQuery) super.visitSubQuery(subquery)).clone(gather(subquery.rel));
  }

  @Override
  public RexNode visitCall(RexCall written) {
    boolean negated = written.isA(SqlKind.AND);
    if (!negated && !written.isA(SqlKind.OR)) {
      return super.visitCall(written);
    }
    List<RexNode> parts = new ArrayList<>();
    ListMultimap<RexNode, RexCall> equalities =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (RexNode part :
        negated
            ? RexUtil.flattenAnd(written.getOperands())
            : RexUtil.flattenOr(written.getOperands())) {
      if (part.isA(negated ? SqlKind.NOT_EQUALS : SqlKind.EQUALS)
          && part instanceof RexCall test
          && hasConstant(test)) {
        equalities.put(Constants.bare(test.getOperands().get(0)), test);
      } else {
        parts.add(part);
      }
    }
    if (equalities.asMap().values().stream().allMatch(tests -> tests.size() < FEWEST_VALUES)) {
      return super.visitCall(written);
    }
    parts.replaceAll(part -> part.accept(this));
    equalities
        .asMap()
        .forEach(
            (value, tests) -> {
              if (tests.size() < FEWEST_VALUES) {
                parts.addAll(tests);
                return;
              }
              RexNode list =
                  builder.makeCall(
                      PlannerOperators.IN_LIST,
                      Stream.concat(
                              Stream.of(value),
                              tests.stream().map(test -> test.getOperands().get(1)))
                          .toList());
              parts.add(negated ? builder.makeCall(SqlStdOperatorTable.NOT, list) : list);
            });
    return parts.size() == 1 && parts.get(0).getType().equals(written.getType())
        ? parts.get(0)
        : written.clone(
            written.getType(),
            parts.size() == 1 ? List.of(parts.get(0), builder.makeLiteral(negated)) : parts);
  }

  private static boolean hasConstant(RexCall test) {
    RelDataType type = Constants.bare(test.getOperands().get(0)).getType();
    return RexUtil.isDeterministic(test)
        && Constants.valueOf(test.getOperands().get(1))
            .filter(
                value ->
                    (value instanceof BigDecimal && SqlTypeUtil.isExactNumeric(type))
                        || (value instanceof String && SqlTypeUtil.isCharacter(type))
                        || (value instanceof Double && SqlTypeUtil.isApproximateNumeric(type))
                        || (value instanceof LocalDate && SqlTypeUtil.isDate(type))
                        || (value instanceof LocalDateTime && SqlTypes.isTimestamp(type)))
            .isPresent();
  }
}
