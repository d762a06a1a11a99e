package io.floe.sql.plan;

import com.google.common.collect.ImmutableList;
import java.math.BigDecimal;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Makes each literal of a float column a double. Calcite leaves 1 a decimal beside 2e0, and then
 * fails to compare them.
 */
final class FloatLiterals extends RelHomogeneousShuttle {
  @Override
  public RelNode visit(LogicalValues values) {
    RexBuilder builder = values.getCluster().getRexBuilder();
    return LogicalValues.create(
        values.getCluster(),
        values.getRowType(),
        values.getTuples().stream()
            .map(
                tuple ->
                    values.getRowType().getFieldList().stream()
                        .map(
                            field -> uniform(tuple.get(field.getIndex()), field.getType(), builder))
                        .collect(ImmutableList.toImmutableList()))
            .collect(ImmutableList.toImmutableList()));
  }

  private static RexLiteral uniform(RexLiteral literal, RelDataType type, RexBuilder builder) {
    return SqlTypeUtil.isApproximateNumeric(type) && literal.getValue() instanceof BigDecimal number
        ? builder.makeApproxLiteral(
            number.doubleValue(), builder.getTypeFactory().createTypeWithNullability(type, false))
        : literal;
  }
}
