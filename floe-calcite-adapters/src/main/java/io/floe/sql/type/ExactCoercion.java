package io.floe.sql.type;

import io.floe.type.ColumnType;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/** Widens both sides of a comparison. By default, text would be rounded to the column's type. */
public final class ExactCoercion extends TypeCoercionImpl {
  private final SqlTypes types;

  public ExactCoercion(SqlTypes types, SqlValidator validator) {
    super(types, validator);
    this.types = types;
  }

  @Override
  public @Nullable RelDataType commonTypeForBinaryComparison(
      @Nullable RelDataType left, @Nullable RelDataType right) {
    if (left == null || right == null) {
      return null;
    }
    return wider(left, right)
        .or(() -> wider(right, left))
        .map(
            type ->
                types.createTypeWithNullability(
                    types.typeOf(type), left.isNullable() || right.isNullable()))
        .orElseGet(() -> super.commonTypeForBinaryComparison(left, right));
  }

  /** Calcite has a second way for equality, which would cut the text to the column's digits. */
  @Override
  protected boolean dateTimeStringEquality(
      SqlCallBinding binding, RelDataType left, RelDataType right) {
    return wider(left, right).or(() -> wider(right, left)).isEmpty()
        && super.dateTimeStringEquality(binding, left, right);
  }

  /** A date plus or minus a number counts days, and so does the difference of two dates. */
  @Override
  public boolean binaryArithmeticCoercion(SqlCallBinding binding) {
    SqlCall call = binding.getCall();
    boolean subtracts = call.getKind() == SqlKind.MINUS;
    if (call.operandCount() != 2 || !(subtracts || call.getKind() == SqlKind.PLUS)) {
      return super.binaryArithmeticCoercion(binding);
    }
    SqlParserPos at = call.getParserPosition();
    RelDataType left = binding.getOperandType(0);
    RelDataType right = binding.getOperandType(1);
    if (subtracts && SqlTypeUtil.isDate(left) && SqlTypeUtil.isDate(right)) {
      call.setOperand(0, PlannerOperators.EPOCH_DAY.createCall(at, call.<SqlNode>operand(0)));
      call.setOperand(1, PlannerOperators.EPOCH_DAY.createCall(at, call.<SqlNode>operand(1)));
      return true;
    }
    int days =
        SqlTypeUtil.isDate(left) && SqlTypeUtil.isIntType(right)
            ? 1
            : !subtracts && SqlTypeUtil.isIntType(left) && SqlTypeUtil.isDate(right) ? 0 : -1;
    if (days < 0) {
      return super.binaryArithmeticCoercion(binding);
    }
    call.setOperand(days, PlannerOperators.DAYS.createCall(at, call.<SqlNode>operand(days)));
    return true;
  }

  private static Optional<ColumnType> wider(RelDataType one, RelDataType other) {
    if (SqlTypes.isTimestamp(one)
        && (SqlTypes.isTimestamp(other)
            || SqlTypeUtil.isDate(other)
            || SqlTypeUtil.isCharacter(other))) {
      return Optional.of(ColumnType.timestamp(9));
    }
    return SqlTypeUtil.isExactNumeric(one) && SqlTypeUtil.isCharacter(other)
        ? Optional.of(ColumnType.ANY_DECIMAL)
        : Optional.empty();
  }
}
