package io.floe.sql.bind;

import io.floe.clickhouse.publish.PublishStrategy;
import io.floe.config.option.Keywords;
import io.floe.load.plan.LoadPlan;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;

/**
 * The operator that stands for publication in a plan, and holds the load plan. Only {@link
 * GateRule} makes it.
 */
final class WriteRel extends SingleRel {
  private final LoadPlan load;
  private final SourceRows rows;

  WriteRel(RelNode gate, LoadPlan load, SourceRows rows) {
    super(gate.getCluster(), gate.getTraitSet(), gate);
    this.load = load;
    this.rows = rows;
  }

  SourceRows rows() {
    return rows;
  }

  LoadPlan load() {
    return load;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new WriteRel(sole(inputs), load, rows);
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
    PublishStrategy strategy = load.strategy();
    return super.explainTerms(writer)
        .item("table", load.request().target().name())
        .item("write_mode", Keywords.of(load.identity().mode()))
        .itemIf(
            "merge", strategy.rebuilds() ? "rebuild" : "append", load.identity().mode().isMerge())
        .itemIf(
            "on_missing",
            Keywords.of(load.request().merge().deletes().action()),
            load.request().merge().deletes().areApplied())
        .itemIf(
            "schema",
            load.change().describe(load.request().target()),
            load.request().target().isChanged())
        .item("publish", Keywords.of(strategy.publish()))
        .item("readers_see", strategy.readersSee())
        .itemIf("dry_run", true, load.isDryRun())
        .item("format", "ArrowStream")
        .item("settings", load.request().settings());
  }
}
