package io.floe.sql.plan;

import com.google.common.base.CharMatcher;
import io.floe.sql.type.Constants;
import io.floe.sql.type.PlannerOperators;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Gives the texts that have a {@link Storage.Notation} their meaning in expressions: the trailing
 * blanks of a CHAR(n) do not count in a comparison, and bits are a binary number.
 */
final class NotatedTexts extends RexShuttle {
  private final RexBuilder builder;

  private NotatedTexts(RexBuilder builder) {
    this.builder = builder;
  }

  static RelNode applyTo(RelNode query) {
    NotatedTexts texts = new NotatedTexts(query.getCluster().getRexBuilder());
    return query.accept(
        new RelHomogeneousShuttle() {
          @Override
          public RelNode visit(RelNode rel) {
            return super.visit(rel).accept(texts);
          }
        });
  }

  @Override
  public RexNode visitCall(RexCall written) {
    RexCall call = (RexCall) super.visitCall(written);
    List<RexNode> operands = call.getOperands();
    if (call.isA(SqlKind.CAST)
        && SqlTypeUtil.isNumeric(call.getType())
        && SqlTypes.has(operands.get(0).getType(), Storage.Notation.BITS)) {
      return call.clone(
          call.getType(), List.of(builder.makeCall(PlannerOperators.BINARY_NUMBER, operands)));
    }
    return call.isA(SqlKind.BINARY_COMPARISON) && operands.stream().anyMatch(NotatedTexts::isPadded)
        ? call.clone(call.getType(), operands.stream().map(this::unpadded).toList())
        : call;
  }

  /**
   * Both sides of IN, SOME or ALL lose their blanks before the subquery's rows are made distinct.
   */
  @Override
  public RexNode visitSubQuery(RexSubQuery written) {
    RexSubQuery subquery = ((RexSubQuery) super.visitSubQuery(written)).clone(applyTo(written.rel));
    RelNode rows = subquery.rel;
    List<RexNode> sought = new ArrayList<>(subquery.getOperands());
    List<RexNode> columns = new ArrayList<>(builder.identityProjects(rows.getRowType()));
    for (int i = 0; i < sought.size(); i++) {
      if (isPadded(sought.get(i))
          || isPadded(
              rows instanceof Project project ? project.getProjects().get(i) : columns.get(i))) {
        sought.set(i, unpadded(sought.get(i)));
        columns.set(i, unpadded(columns.get(i)));
      }
    }
    return RexUtil.isIdentity(columns, rows.getRowType())
        ? subquery
        : subquery
            .clone(subquery.getType(), sought)
            .clone(LogicalProject.create(rows, List.of(), columns, rows.getRowType(), Set.of()));
  }

  private static boolean isPadded(RexNode value) {
    return SqlTypes.has(Constants.bare(value).getType(), Storage.Notation.PADDED);
  }

  private RexNode unpadded(RexNode value) {
    return !SqlTypeUtil.isCharacter(value.getType())
        ? value
        : Constants.valueOf(value)
            .<RexNode>map(
                text -> builder.makeLiteral(CharMatcher.is(' ').trimTrailingFrom((String) text)))
            .orElseGet(
                () ->
                    builder.makeCall(
                        value.getType(),
                        PlannerOperators.UNPADDED,
                        List.of(Constants.bare(value))));
  }
}
