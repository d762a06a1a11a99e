package io.floe.sql.local.expression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.floe.sql.type.Binding;
import io.floe.sql.type.Constants;
import io.floe.sql.type.PlannerOperators;
import io.floe.sql.type.SqlTypes;
import io.floe.type.CellText;
import io.floe.type.SpecialValue;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Rewrites the casts that keep a {@link SpecialValue}, and guards the calls that cannot take one.
 */
record SpecialCalls(LocalCalls calls) {
  private static final Set<SqlKind> PASSING =
      EnumSet.of(SqlKind.CASE, SqlKind.COALESCE, SqlKind.CAST);
  private static final Set<SqlKind> TESTS =
      Sets.union(SqlKind.BINARY_COMPARISON, EnumSet.of(SqlKind.IS_NULL, SqlKind.IS_NOT_NULL));

  /**
   * Takes the original cast, and its operand already rewritten. Absent for one that no such value
   * survives.
   */
  Optional<RexNode> cast(RexCall cast, RexNode value) {
    RexNode original = cast.getOperands().get(0);
    RelDataType from = original.getType();
    RelDataType to = cast.getType();
    RelDataType carried = calls.carried(to);
    if (SpecialValues.occurIn(to) && SqlTypeUtil.isCharacter(from)) {
      return Constants.valueOf(original)
          .flatMap(text -> SpecialValue.parse((String) text, SqlTypes.columnType(to, "").kind()))
          .map(special -> calls.supplied(carried, () -> SpecialValues.toLocal(special, to)));
    }
    if (!mayBeSpecial(original)) {
      return Optional.empty();
    }
    if (SqlTypeUtil.isCharacter(to)) {

      return Optional.of(
          new TextCalls(calls.builder(), calls)
              .castToText(
                  to,
                  calls.applied(
                      calls.varchar(to),
                      local -> local == null ? null : text(local, from),
                      value)));
    }
    if (SqlTypeUtil.isDecimal(from)) {
      return to.getSqlTypeName() == SqlTypeName.DOUBLE
          ? Optional.of(calls.specialCall("asDouble", to, value))
          : Optional.of(calls.specialCall("widened", to, value, calls.integer(to.getScale())))
              .filter(call -> Constants.keepsValue(cast));
    }
    if (SqlTypeUtil.isDate(to)) {
      return Optional.of(
          SqlTypeUtil.isDate(from)
              ? calls.builder().makeAbstractCast(to, value, false)
              : calls.specialCall("dateOf", to, value));
    }
    return !SqlTypes.isTimestamp(to)
        ? Optional.empty()
        : Optional.of(
            SqlTypeUtil.isDate(from)
                ? calls.specialCall("midnight", carried, value)
                : calls.call("truncate", carried, value, calls.integer(to.getPrecision())));
  }

  /**
   * The rewritten operands, of which each that the original call computes with is checked first.
   */
  List<RexNode> guarded(RexCall call, List<RexNode> operands) {
    if (call.isA(TESTS)
        || call.isA(SqlKind.CASE)
        || call.isA(SqlKind.COALESCE)
        || changesZone(call)) {
      return operands;
    }
    return Streams.zip(
            call.getOperands().stream(),
            operands.stream(),
            (original, operand) -> mayBeSpecial(original) ? calls.ordinary(operand) : operand)
        .toList();
  }

  /** The result of a computation is never one. */
  private static boolean mayBeSpecial(RexNode value) {
    return SpecialValues.occurIn(value.getType())
        && !(value instanceof RexLiteral)
        && (!(value instanceof RexCall call)
            || call.isA(PASSING)
            || changesZone(call)
            || call.getOperator() instanceof Binding
            || call.getOperator() instanceof Binding.Reference);
  }

  private static boolean changesZone(RexCall call) {
    return call.getOperator().equals(PlannerOperators.WALL_CLOCK)
        || call.getOperator().equals(PlannerOperators.INSTANT);
  }

  private static String text(Object local, RelDataType from) {
    return new String(CellText.toBytes(requireNonNull(LocalValues.fromLocal(local, from))), UTF_8);
  }
}
