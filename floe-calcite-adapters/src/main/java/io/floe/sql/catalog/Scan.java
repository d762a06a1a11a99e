package io.floe.sql.catalog;

import io.floe.sql.type.SqlTypes;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;

/** Reads a relation. */
public final class Scan extends TableScan {
  private final Relation relation;

  Scan(RelOptCluster cluster, RelOptTable table, Relation relation) {
    super(cluster, cluster.traitSetOf(Convention.NONE), List.of(), table);
    this.relation = relation;
  }

  public Relation relation() {
    return relation;
  }

  public Scan with(Relation other) {
    return new Scan(getCluster(), table, other);
  }

  @Override
  public RelDataType deriveRowType() {
    return ((SqlTypes) getCluster().getTypeFactory()).rowOf(relation.columns());
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    writer.item("table", String.join(".", table.getQualifiedName()));
    relation.explain().forEach(writer::item);
    return writer;
  }
}
