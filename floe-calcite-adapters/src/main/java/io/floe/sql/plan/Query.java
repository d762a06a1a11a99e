package io.floe.sql.plan;

import io.floe.sql.local.LocalPlans;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.Scan;
import io.floe.type.Cell;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalSort;

/**
 * A validated query, as a tree of relational operators.
 *
 * @param names of its columns, as the user wrote them
 */
public record Query(RelNode root, List<String> names) {
  /** The query with a limit on its rows. Zero is no limit. */
  public Query limit(long mostRows) {
    return mostRows == 0
        ? this
        : new Query(
            LogicalSort.create(
                root,
                RelCollations.EMPTY,
                null,
                root.getCluster().getRexBuilder().makeExactLiteral(BigDecimal.valueOf(mostRows))),
            names);
  }

  public QueryPlan plan() {
    return LocalPlans.of(root, false);
  }

  /**
   * A plan that leaves it to the gate to reject a row whose bad value an expression cannot take.
   */
  public QueryPlan planForGate() {
    return LocalPlans.of(root, true);
  }

  /** The query with only those columns, so that the others are never read. */
  public Query select(List<Integer> columns) {
    return new Query(
        RelOptUtil.createProject(root, columns), columns.stream().map(names::get).toList());
  }

  /** Pushes an incremental load's start into the source, if it can filter on that column. */
  public Query since(int column, Cell start) {
    return root instanceof Scan scan
        ? scan.relation()
            .since(column, start)
            .map(recent -> new Query(scan.replacing(scan, recent), names))
            .orElse(this)
        : this;
  }
}
