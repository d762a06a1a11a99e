package io.floe.sql.local;

import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.Scan;
import io.floe.sql.type.SqlTypes;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Picks the cheapest way to run a query's operators. */
public final class LocalPlans {
  private LocalPlans() {}

  /** The flag is as for {@link FilterProjectPlan#feedsGate}. */
  public static QueryPlan of(RelNode root, boolean feedsGate) {
    return byBatches(root, feedsGate).orElseGet(() -> new OperatorPlan(root));
  }

  /**
   * Absent unless the operators are a projection and a filter, of a scan or on the way to the gate.
   */
  static Optional<QueryPlan> byBatches(RelNode root, boolean feedsGate) {
    Project project = root instanceof Project top ? top : null;
    RelNode below = project == null ? root : project.getInput();
    Filter filter = below instanceof Filter middle ? middle : null;
    RelNode input = filter == null ? below : filter.getInput();
    if (project != null && project.containsOver()) {
      return Optional.empty();
    }
    List<? extends RexNode> outputs =
        project == null
            ? root.getCluster().getRexBuilder().identityProjects(root.getRowType())
            : project.getProjects();
    boolean computes = filter != null || !outputs.stream().allMatch(RexInputRef.class::isInstance);
    if (input instanceof Scan scan && !computes) { // Calcite never sees a row of this one.
      return Optional.of(
          scan.relation()
              .select(outputs.stream().map(output -> ((RexInputRef) output).getIndex()).toList()));
    }
    if (!(input instanceof Scan) && !(feedsGate && computes && fitsBatches(input))) {
      return Optional.empty();
    }
    return Optional.of(
        new FilterProjectPlan(
            input,
            input instanceof Scan scan ? scan.relation() : new OperatorPlan(input),
            Optional.ofNullable(filter).map(Filter::getCondition),
            List.copyOf(outputs),
            root.getRowType(),
            feedsGate));
  }

  /** Whether each of its columns comes out of a batch as the type that it went in as. */
  static boolean fitsBatches(RelNode rel) {
    return RelOptUtil.getFieldTypeList(rel.getRowType()).stream()
        .allMatch(
            type ->
                SqlTypeUtil.isNumeric(type)
                    || SqlTypeUtil.isCharacter(type)
                    || SqlTypeUtil.isBoolean(type)
                    || SqlTypeUtil.isDate(type)
                    || SqlTypes.isTimestamp(type)
                    || type.getSqlTypeName() == SqlTypeName.VARBINARY);
  }
}
