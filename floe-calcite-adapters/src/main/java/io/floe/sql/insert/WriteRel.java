package io.floe.sql.insert;

import io.floe.clickhouse.Route;
import io.floe.config.Words;
import io.floe.load.LoadPlan;
import io.floe.sql.plan.Rewrite;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;

/**
 * Publishes a gate's rows. It is the only operator that writes, and only the gate rule makes it.
 */
final class WriteRel extends SingleRel {
  private final LoadPlan load;

  WriteRel(RelNode gate, LoadPlan load) {
    super(gate.getCluster(), gate.getTraitSet(), gate);
    this.load = load;
  }

  /** The rule that rewrites an INSERT to write(gate(input)). */
  static RelOptRule gateRule(LoadPlan load) {
    return new Rewrite<>(
        "GateRule",
        TableModify.class,
        RelNode.class,
        (insert, input) -> Optional.of(new WriteRel(new GateRel(input, load), load)));
  }

  LoadPlan load() {
    return load;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new WriteRel(sole(inputs), load);
  }

  @Override
  protected RelDataType deriveRowType() {
    return RelOptUtil.createDmlRowType(SqlKind.INSERT, getCluster().getTypeFactory());
  }

  @Override
  public String getRelTypeName() {
    return "ClickHouseWrite";
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    Route route = load.route();
    return super.explainTerms(writer)
        .item("table", route.delivery().target().name())
        .item("write_mode", Words.of(load.subject().mode()))
        .itemIf("merge", route.rebuilds() ? "rebuild" : "append", load.subject().mode().isMerge())
        .item("publish", Words.of(route.publish()))
        .itemIf("dry_run", true, load.subject().options().dryRun())
        .item("format", "ArrowStream")
        .item("settings", route.delivery().settings());
  }
}
