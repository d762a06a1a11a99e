package io.floe.sql.plan;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Adds the row that ROLLUP, CUBE and an empty grouping set have even over no rows, and which
 * Calcite leaves out.
 */
final class GrandTotals extends RelHomogeneousShuttle {
  private final RelBuilder builder;

  GrandTotals(RelBuilder builder) {
    this.builder = builder;
  }

  @Override
  public RelNode visit(RelNode original) {
    RelNode rel = super.visit(original);
    if (!(rel instanceof Aggregate aggregate)
        || Aggregate.isSimple(aggregate)
        || !aggregate.getGroupSets().contains(ImmutableBitSet.of())) {
      return rel;
    }
    RexBuilder values = builder.getRexBuilder();
    List<RexNode> total = new ArrayList<>();
    for (RelDataTypeField field : aggregate.getRowType().getFieldList()) {
      int call = field.getIndex() - aggregate.getGroupCount();
      RelDataType type = field.getType();
      total.add(
          call < 0 || type.isNullable()
              ? values.makeNullLiteral(type)
              : values.makeLiteral(overNoRows(aggregate.getAggCallList().get(call)), type, true));
    }
    // One row of the input tells whether there is any.
    RelNode ifEmpty =
        builder
            .push(
                LogicalSort.create(
                    aggregate.getInput(), RelCollations.EMPTY, null, builder.literal(1)))
            .aggregate(builder.groupKey(), builder.count())
            .filter(builder.equals(builder.field(0), builder.literal(0)))
            .build();
    return LogicalUnion.create(
        List.of(
            aggregate,
            LogicalProject.create(ifEmpty, List.of(), total, aggregate.getRowType(), Set.of())),
        true);
  }

  /** A count, or the bits of GROUPING. */
  private static BigDecimal overNoRows(AggregateCall call) {
    return BigDecimal.valueOf(
        call.getAggregation().getKind() == SqlKind.GROUPING
            ? (1L << call.getArgList().size()) - 1
            : 0);
  }
}
