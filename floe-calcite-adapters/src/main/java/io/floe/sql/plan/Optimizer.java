package io.floe.sql.plan;

import io.floe.sql.relation.KeyedJoin;
import io.floe.sql.relation.RecursiveReference;
import java.util.List;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/**
 * Runs the rewrites and planner rules on a query, to move as much work into the sources as leaves
 * the answer the same.
 */
final class Optimizer {
  /**
   * Calcite's simplifier assumes that no float is NaN, and evaluates timestamps in milliseconds.
   */
  static final RelBuilderFactory BUILDERS =
      RelBuilder.proto(Contexts.of(RelBuilder.Config.DEFAULT.withSimplify(false)));

  private Optimizer() {}

  static RelNode optimize(RelNode query, boolean pushdown) {
    RelBuilder builder = BUILDERS.create(query.getCluster(), null);
    RelNode rel =
        Subqueries.toJoins(
            InLists.gather(NotatedTexts.applyTo(query.accept(new ConstantSubqueries()))), builder);
    rel =
        ZonedExpressions.applyTo(RecursiveReference.placeIn(rel).accept(new GrandTotals(builder)));
    rel = apply(rel, CoreRules.AGGREGATE_REDUCE_FUNCTIONS);
    rel =
        apply(
            rel,
            CoreRules.FILTER_INTO_JOIN,
            CoreRules.JOIN_CONDITION_PUSH,
            CoreRules.FILTER_PROJECT_TRANSPOSE,
            CoreRules.FILTER_AGGREGATE_TRANSPOSE);
    rel = trim(rel, builder);
    if (pushdown) {
      rel = trim(Pushdown.ofAll(rel), builder);
    }
    rel =
        apply(apply(rel, CoreRules.AGGREGATE_EXPAND_DISTINCT_AGGREGATES), CoreRules.PROJECT_REMOVE);
    return pushdown ? KeyedJoin.markIn(rel) : rel;
  }

  private static RelNode trim(RelNode rel, RelBuilder builder) {
    return Pushdown.ofColumns(new RelFieldTrimmer(null, builder).trim(rel));
  }

  /** Applies the rules until none matches. */
  static RelNode apply(RelNode rel, RelOptRule... rules) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder().addRuleCollection(List.of(rules)).build(),
            null,
            true,
            null,
            RelOptCostImpl.FACTORY);
    planner.setRoot(rel);
    return planner.findBestExp();
  }
}
