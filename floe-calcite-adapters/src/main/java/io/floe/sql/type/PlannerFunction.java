package io.floe.sql.type;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlInternalOperator;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlOperandTypeInference;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.jspecify.annotations.Nullable;

/**
 * A function that the planner inserts. The validator takes it as it is, and does not look for its
 * name among those that users can write.
 */
class PlannerFunction extends SqlInternalOperator {
  PlannerFunction(
      String name,
      @Nullable SqlReturnTypeInference type,
      @Nullable SqlOperandTypeInference operands) {
    super(name, SqlKind.OTHER, 2, true, type, operands, OperandTypes.VARIADIC);
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int left, int right) {
    SqlUtil.unparseFunctionSyntax(this, writer, call, false);
  }
}
