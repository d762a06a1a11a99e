package io.floe.sql.plan;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.floe.error.FloeException;
import io.floe.sql.type.PlannerOperators;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql2rel.RelDecorrelator;
import org.apache.calcite.tools.RelBuilder;

/** Turns subqueries into joins, working around the cases that Calcite's own rules get wrong. */
final class Subqueries extends RelHomogeneousShuttle {
  private final RelBuilder builder;

  private Subqueries(RelBuilder builder) {
    this.builder = builder;
  }

  static RelNode toJoins(RelNode query, RelBuilder builder) {
    RelNode rel =
        Optimizer.apply(
                query.accept(new Subqueries(builder)),
                CoreRules.FILTER_SUB_QUERY_TO_CORRELATE,
                CoreRules.PROJECT_SUB_QUERY_TO_CORRELATE,
                CoreRules.JOIN_SUB_QUERY_TO_CORRELATE)
            .accept(new FloatLiterals());
    // Without its correlation, a window would span all outer rows and an aggregate lose its order.
    // Those run for each row.
    boolean mustStay =
        operators(rel)
            .filter(Correlate.class::isInstance)
            .flatMap(correlate -> operators(correlate.getInput(1)))
            .anyMatch(
                operator ->
                    dependsOnOrder(operator) && !RelOptUtil.getVariablesUsed(operator).isEmpty());
    return mustStay ? rel : RelDecorrelator.decorrelateQuery(rel, builder);
  }

  @Override
  public RelNode visit(RelNode original) {
    RelNode rel = super.visit(original);
    List<RexNode> plainTests =
        rel instanceof Filter filter
            ? RelOptUtil.conjunctions(filter.getCondition()).stream()
                .map(test -> test.isA(SqlKind.NOT) ? ((RexCall) test).getOperands().get(0) : test)
                .toList()
            : List.of();
    rel =
        rel.accept(
            new RexShuttle() {
              @Override
              public RexNode visitSubQuery(RexSubQuery written) {
                RexSubQuery subquery =
                    ((RexSubQuery) super.visitSubQuery(written))
                        .clone(written.rel.accept(Subqueries.this));
                if (subquery.isA(SqlKind.IN)
                    && subquery.getOperands().size() > 1
                    && subquery.getType().isNullable()
                    && !plainTests.contains(written)) {
                  // Calcite's join would repeat a row that several rows with a NULL might equal.
                  throw FloeException.unsupported(
                      "IN over several nullable columns, other than as a whole condition of WHERE,",
                      "Use EXISTS");
                }
                if (subquery.getOperator() instanceof SqlQuantifyOperator some
                    && some.comparisonKind == SqlKind.NOT_EQUALS) {
                  return differsFromSome(subquery);
                }
                return subquery.isA(SqlKind.SCALAR_QUERY) ? onlyWhereUsed(subquery) : subquery;
              }
            });
    return rel instanceof Project project && project.containsOver() ? belowWindows(project) : rel;
  }

  /**
   * Rewrites {@code <> SOME}, for which Calcite's rule would take an outer column named c or d for
   * a count of its own.
   */
  private RexNode differsFromSome(RexSubQuery subquery) {
    return builder.or(
        RexSubQuery.some(subquery.rel, subquery.operands, SqlStdOperatorTable.SOME_LT),
        RexSubQuery.some(subquery.rel, subquery.operands, SqlStdOperatorTable.SOME_GT));
  }

  /**
   * Rewrites a correlated scalar subquery. As a plain join, it would fail for a key with two rows
   * even if no outer row has that key.
   */
  private RexNode onlyWhereUsed(RexSubQuery subquery) {
    RelNode rel = subquery.rel;
    Double mostRows = rel.getCluster().getMetadataQuery().getMaxRowCount(rel);
    if ((mostRows != null && mostRows <= 1) || RelOptUtil.getVariablesUsed(rel).isEmpty()) {
      return subquery;
    }
    RexNode rows =
        RexSubQuery.scalar(
            builder.push(rel).aggregate(builder.groupKey(), builder.count()).build());
    RexNode value =
        RexSubQuery.scalar(
            builder.push(rel).aggregate(builder.groupKey(), builder.min(builder.field(0))).build());
    return builder
        .getRexBuilder()
        .makeCall(
            subquery.getType(),
            SqlStdOperatorTable.CASE,
            List.of(
                builder.call(PlannerOperators.AT_MOST_ONE, rows),
                value,
                builder.getRexBuilder().makeNullLiteral(subquery.getType())));
  }

  /** Calcite's rule does not look inside a window, so the subqueries become columns below it. */
  private static RelNode belowWindows(Project project) {
    List<RexNode> columns =
        new ArrayList<>(
            project.getCluster().getRexBuilder().identityProjects(project.getInput().getRowType()));
    List<RexNode> outputs =
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            if (RexOver.containsOver(subquery.getOperands(), null)) {
              return subquery;
            }
            columns.add(subquery);
            return new RexInputRef(columns.size() - 1, subquery.getType());
          }
        }.apply(project.getProjects());
    return outputs.equals(project.getProjects())
        ? project
        : LogicalProject.create(
            LogicalProject.create(
                project.getInput(),
                List.of(),
                columns,
                (List<String>) null,
                project.getVariablesSet()),
            List.of(),
            outputs,
            project.getRowType(),
            Set.of());
  }

  private static boolean dependsOnOrder(RelNode operator) {
    return (operator instanceof Project project && project.containsOver())
        || (operator instanceof Aggregate aggregate
            && aggregate.getAggCallList().stream()
                .anyMatch(call -> !call.getCollation().getFieldCollations().isEmpty()));
  }

  private static Stream<RelNode> operators(RelNode root) {
    return Streams.stream(Traverser.<RelNode>forTree(RelNode::getInputs).depthFirstPreOrder(root));
  }
}
