package io.floe.sql.plan;

import static java.util.stream.Collectors.joining;

import io.floe.batch.Violation;
import io.floe.config.Words;
import io.floe.gate.Contract;
import io.floe.load.LoadPlan;
import io.floe.sql.type.SqlTypes;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;

/** The gate in a plan: its input's rows, cast to the target's types, that keep the contract. */
final class GateRel extends SingleRel {
  private final LoadPlan load;

  GateRel(RelNode input, LoadPlan load) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.load = load;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new GateRel(sole(inputs), load);
  }

  @Override
  protected RelDataType deriveRowType() {
    return ((SqlTypes) getCluster().getTypeFactory()).rowOf(load.contract().written());
  }

  @Override
  public String getRelTypeName() {
    return "Gate";
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    Contract contract = load.contract();
    return super.explainTerms(writer)
        .item("entity", load.entity())
        .item("severity", Words.of(contract.severity()))
        .item("casts", contract.feeds().stream().map(this::describe).collect(joining(", ")))
        .item("rules", contract.rules().stream().map(Violation::toString).collect(joining(", ")));
  }

  private String describe(Contract.Feed feed) {
    String name = feed.target().name();
    return name
        + ": "
        + feed.input().map(input -> input.type().toString()).orElse("NULL")
        + feed.declared().map(type -> " -> " + Words.of(type)).orElse("")
        + " -> "
        + load.target().typeOf(name);
  }
}
