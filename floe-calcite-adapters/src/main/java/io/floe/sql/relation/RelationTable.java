package io.floe.sql.relation;

import com.google.common.base.Suppliers;
import io.floe.sql.type.SqlTypes;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractTable;

/** A table as Calcite sees it. Its columns are asked for only if the statement uses it. */
public final class RelationTable extends AbstractTable implements TranslatableTable {
  private final Supplier<Relation> relation;

  public RelationTable(Supplier<Relation> relation) {
    this.relation = Suppliers.memoize(relation::get);
  }

  public Relation relation() {
    return relation.get();
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return ((SqlTypes) types).rowOf(relation.get().columns());
  }

  @Override
  public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
    return Scan.of(context.getCluster(), table, relation.get());
  }
}
