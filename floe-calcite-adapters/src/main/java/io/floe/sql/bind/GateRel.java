package io.floe.sql.bind;

import static java.util.stream.Collectors.joining;

import io.floe.batch.Violation;
import io.floe.config.option.Keywords;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Rules;
import io.floe.load.plan.IncrementalStart;
import io.floe.load.plan.LoadPlan;
import io.floe.sql.type.SqlTypes;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;

/** The operator that stands for the gate in a plan, and shows its casts and rules in EXPLAIN. */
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
        .item("entity", load.identity().name())
        .itemIf(
            "watermark",
            load.increment().map(IncrementalStart::column).orElse(""),
            load.increment().isPresent())
        .item("severity", Keywords.of(contract.severity()))
        .item("casts", contract.mappings().stream().map(this::describe).collect(joining(", ")))
        .item(
            "rules",
            Rules.of(contract).stream()
                .flatMap(rule -> rule.violations().stream())
                .map(Violation::toString)
                .collect(joining(", ")));
  }

  private String describe(ColumnMapping mapping) {
    return mapping.name()
        + ": "
        + mapping.input().map(input -> input.column().type().toString()).orElse("NULL")
        + mapping.declared().map(column -> " -> " + Keywords.of(column.type())).orElse("")
        + mapping.mask().map(mask -> " -> " + Keywords.of(mask.strategy())).orElse("")
        + (mapping.isWritten() ? " -> " + load.request().target().typeOf(mapping.name()) : "");
  }
}
