package io.floe.sql.local;

import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.Scan;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Picks the cheapest way to run a query's operators. */
public final class LocalPlans {
  private LocalPlans() {}

  public static QueryPlan of(RelNode root) {
    Project project = root instanceof Project top ? top : null;
    RelNode below = project == null ? root : project.getInput();
    Filter filter = below instanceof Filter middle ? middle : null;
    if ((project != null && project.containsOver())
        || !((filter == null ? below : filter.getInput()) instanceof Scan scan)) {
      return new OperatorPlan(root);
    }
    List<? extends RexNode> outputs =
        project == null
            ? root.getCluster().getRexBuilder().identityProjects(root.getRowType())
            : project.getProjects();
    if (filter == null && outputs.stream().allMatch(RexInputRef.class::isInstance)) {
      // Calcite never sees a row of this one.
      return scan.relation()
          .select(outputs.stream().map(output -> ((RexInputRef) output).getIndex()).toList());
    }
    return new FilterProjectPlan(
        scan,
        Optional.ofNullable(filter).map(Filter::getCondition),
        List.copyOf(outputs),
        root.getRowType());
  }
}
