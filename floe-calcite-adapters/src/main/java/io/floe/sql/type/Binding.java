package io.floe.sql.type;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.jspecify.annotations.Nullable;

/**
 * The operator {@code LET(value, body)}, which computes a value once for a body that reads it
 * several times. Calcite copies the operands of COALESCE, NULLIF and the like, so nested calls
 * would double in size at each level.
 */
public final class Binding extends PlannerFunction {
  private final Reference reference;

  private Binding(Reference reference) {
    super(
        "LET",
        ReturnTypes.ARG1,
        (call, result, operands) -> reference.type = call.getOperandType(0));
    this.reference = reference;
  }

  /** Stands for the value of the innermost binding in whose body it is. */
  public static final class Reference extends PlannerFunction {
    private @Nullable RelDataType type;

    private Reference() {
      super("LET_VALUE", null, null);
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding call) {
      return requireNonNull(type);
    }
  }

  /** The same call, with that operand computed once. */
  public static SqlCall around(SqlCall call, int operand) {
    SqlParserPos at = call.getParserPosition();
    Binding binding = new Binding(new Reference());
    List<SqlNode> operands = new ArrayList<>(call.getOperandList());
    SqlNode value = operands.set(operand, binding.reference.createCall(at));
    return binding.createCall(at, value, call.getOperator().createCall(at, operands));
  }

  /** Absent for any other call. */
  public static Optional<SqlRexConvertlet> convertlet(SqlCall call) {
    if (!(call.getOperator() instanceof Binding binding)) {
      return Optional.empty();
    }
    return Optional.of(
        (context, let) -> {
          RexNode value = context.convertExpression(let.operand(0));
          binding.reference.type = value.getType();
          RexNode body = context.convertExpression(let.operand(1));
          return context.getRexBuilder().makeCall(body.getType(), binding, List.of(value, body));
        });
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    reference.type = validator.deriveType(scope, call.operand(0));
    return validator.deriveType(scope, call.operand(1));
  }
}
