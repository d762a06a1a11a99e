package io.floe.sql.local;

import com.google.common.collect.Iterators;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.sql.local.expression.LocalValues;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/** A query plan that runs any tree of operators in the JVM, on rows of Java objects. */
record OperatorPlan(RelNode root) implements QueryPlan {
  @Override
  public List<Column> columns() {
    return SqlTypes.columnsOf(root.getRowType());
  }

  @Override
  public BatchStream open(Execution execution) {
    Cleanup scans = new Cleanup();
    CompiledProgram program =
        new CompiledProgram(
            new Operators(root.getCluster().getRexBuilder(), execution, scans).convert(root));
    List<RelDataTypeField> fields = root.getRowType().getFieldList();
    Iterator<@Nullable Object[]> rows =
        Iterators.transform(
            program.run(),
            row ->
                fields.stream()
                    .map(field -> LocalValues.fromLocal(row[field.getIndex()], field.getType()))
                    .toArray());
    return new RowBatcher(columns(), rows, scans::close, execution);
  }
}
