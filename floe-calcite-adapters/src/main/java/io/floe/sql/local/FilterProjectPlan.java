package io.floe.sql.local;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * A query plan that applies a filter and expressions to another, a batch at a time. A column that
 * is only passed on stays in its vector, so it keeps its speed, and a bad value in it still reaches
 * the gate.
 *
 * @param input the operator whose rows the source gives
 * @param feedsGate whether what cannot be computed from a bad value is marked for the gate, and
 *     fails no statement
 */
record FilterProjectPlan(
    RelNode input,
    QueryPlan source,
    Optional<RexNode> condition,
    List<RexNode> outputs,
    RelDataType rowType,
    boolean feedsGate)
    implements QueryPlan {
  @Override
  public List<Column> columns() {
    List<Column> columns = new ArrayList<>(SqlTypes.columnsOf(rowType));
    List<Column> given = source.columns();
    for (int i = 0; i < outputs.size(); i++) {
      if (outputs.get(i) instanceof RexInputRef passed) {
        columns.set(i, given.get(passed.getIndex()));
      }
    }
    return columns;
  }

  @Override
  public BatchStream open(Execution execution) {
    return new FilterProjectStream(this, execution);
  }

  /** The outputs that are not just passed on. */
  List<RexNode> computed() {
    return outputs.stream().filter(output -> !(output instanceof RexInputRef)).toList();
  }
}
