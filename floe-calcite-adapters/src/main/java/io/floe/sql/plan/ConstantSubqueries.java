package io.floe.sql.plan;

import io.floe.sql.relation.Scan;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Replaces a subquery with its value, if that is known without running it. So {@code run_id =
 * (SELECT run_id FROM floe.last_run)} can be pushed down like any other equality.
 */
final class ConstantSubqueries extends RelHomogeneousShuttle {
  @Override
  public RelNode visit(LogicalFilter filter) {
    RexBuilder builder = filter.getCluster().getRexBuilder();
    return super.visit(filter)
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitSubQuery(RexSubQuery subquery) {
                List<String> values = knownValues(subquery.rel);
                if (subquery.isA(SqlKind.SCALAR_QUERY) && values.size() == 1) {
                  return builder.makeLiteral(values.get(0), subquery.getType(), true);
                }
                if (subquery.isA(SqlKind.IN) && Set.copyOf(values).size() == 1) {
                  return builder.makeCall(
                      subquery.getType(),
                      SqlStdOperatorTable.EQUALS,
                      List.of(subquery.getOperands().get(0), builder.makeLiteral(values.get(0))));
                }
                return subquery;
              }
            });
  }

  private static List<String> knownValues(RelNode query) {
    return query instanceof Project project
            && project.getInput() instanceof Scan scan
            && project.getProjects().size() == 1
            && project.getProjects().get(0) instanceof RexInputRef column
        ? scan.relation().knownValues(column.getIndex())
        : List.of();
  }
}
