package io.floe.sql.relation;

import io.floe.sql.type.SqlTypes;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;

/** The plan node that reads a {@link Relation}. */
public final class Scan extends TableScan {
  private final Relation relation;
  private final List<List<ColumnLineage.Origin>> origins;

  private Scan(
      RelOptCluster cluster,
      RelOptTable table,
      Relation relation,
      RelDataType rowType,
      List<List<ColumnLineage.Origin>> origins) {
    super(cluster, cluster.traitSetOf(Convention.NONE), List.of(), table);
    this.relation = relation;
    this.rowType = rowType;
    this.origins = origins;
  }

  static Scan of(RelOptCluster cluster, RelOptTable table, Relation relation) {
    return new Scan(
        cluster,
        table,
        relation,
        ((SqlTypes) cluster.getTypeFactory()).rowOf(relation.columns()),
        relation.columns().stream()
            .map(column -> List.of(new ColumnLineage.Origin(table.getQualifiedName(), column)))
            .toList());
  }

  public Relation relation() {
    return relation;
  }

  /** A scan in place of an operator, of a relation that has taken over the operator's work. */
  public Scan replacing(RelNode operator, Relation other) {
    return new Scan(
        getCluster(),
        table,
        other,
        operator.getRowType(),
        IntStream.range(0, operator.getRowType().getFieldCount())
            .mapToObj(column -> ColumnLineage.of(operator, column).toList())
            .toList());
  }

  /** A scan of only those columns. With none, one cheap column is read. */
  public Scan select(List<Integer> columns) {
    Relation narrow = relation.select(columns);
    return columns.isEmpty()
        ? of(getCluster(), table, narrow)
        : replacing(
            LogicalProject.create(
                this,
                List.of(),
                columns.stream().map(column -> RexInputRef.of(column, rowType)).toList(),
                (List<String>) null,
                Set.of()),
            narrow);
  }

  List<ColumnLineage.Origin> origins(int column) {
    return origins.get(column);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    writer.item("table", String.join(".", table.getQualifiedName()));
    relation.explain().forEach(writer::item);
    return writer;
  }
}
