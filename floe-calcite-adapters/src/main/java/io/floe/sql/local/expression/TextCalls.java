package io.floe.sql.local.expression;

import io.floe.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.JsonFunctions;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Rewrites the calls that Calcite would answer by UTF-16 units, with padding, or with an exponent.
 */
record TextCalls(RexBuilder builder, LocalCalls calls) {
  /**
   * Takes the original call, and its operands already rewritten. Absent if the call needs no
   * rewrite.
   */
  Optional<RexNode> rewrite(RexCall call, List<RexNode> operands) {
    RelDataType type = call.getType();
    if (call.isA(SqlKind.CAST)
        && type.getSqlTypeName() == SqlTypeName.TIME
        && SqlTypeUtil.isCharacter(operands.get(0).getType())) {
      return Optional.of(calls.call("timeOfDay", type, operands.get(0)));
    }
    if (call.isA(SqlKind.CAST)) {
      return SqlTypeUtil.isCharacter(type)
          ? Optional.of(castToText(type, operands.get(0)))
          : Optional.empty();
    }
    if (operands.isEmpty() || !SqlTypeUtil.isCharacter(operands.get(0).getType())) {
      return Optional.empty();
    }
    if (call.isA(SqlKind.ORDER_COMPARISON)) {
      return Optional.of(call.clone(type, operands.stream().map(calls::orderKey).toList()));
    }
    RexNode text = operands.get(0);
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "CHAR_LENGTH", "CHARACTER_LENGTH", "LENGTH" -> calls.textCall("length", type, text);
          case "UNPADDED" -> calls.textCall("unpadded", type, text);
          case "BINARY_NUMBER" -> calls.call("binaryNumber", type, text);
          case "POSITION" ->
              operands.size() == 2 ? calls.textCall("position", type, text, operands.get(1)) : null;
          case "LIKE" -> like(type, operands);
          case "ILIKE" ->
              like(
                  type,
                  operands.stream()
                      .map(operand -> builder.makeCall(SqlStdOperatorTable.LOWER, operand))
                      .toList());
          case "JSON_VALUE", "JSON_QUERY" -> overExactJson(call, operands);
          case "LEFT" -> calls.textCall("left", type, text, asLong(operands.get(1)));
          case "RIGHT" -> calls.textCall("right", type, text, asLong(operands.get(1)));
          case "SUBSTRING" ->
              calls.textCall(
                  "substring",
                  type,
                  text,
                  asLong(operands.get(1)),
                  asLong(operands.size() > 2 ? operands.get(2) : calls.integer(Integer.MAX_VALUE)));
          default -> null;
        });
  }

  private RexNode like(RelDataType type, List<RexNode> operands) {
    return calls.textCall(
        "like",
        type,
        operands.get(0),
        operands.get(1),
        operands.size() > 2 ? operands.get(2) : builder.makeLiteral(""));
  }

  private RexNode overExactJson(RexCall call, List<RexNode> operands) {
    List<RexNode> parsed = new ArrayList<>(operands);
    parsed.set(
        0,
        calls.call(
            "json",
            builder.getTypeFactory().createJavaType(JsonFunctions.JsonValueContext.class),
            operands.get(0)));
    return call.clone(call.getType(), parsed);
  }

  /** Cuts to the type's length, if it has one, and never pads. */
  RexNode castToText(RelDataType type, RexNode value) {
    RelDataType from = value.getType();
    RexNode text =
        SqlTypeUtil.isDecimal(from)
            ? calls.call(
                "plainText",
                calls.varchar(type),
                value,
                builder.makeLiteral(SqlTypes.isAnyDecimal(from)))
            : builder.makeAbstractCast(calls.varchar(type), value, false);
    return type.getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED
        ? text
        : calls.textCall("left", type, text, asLong(calls.integer(type.getPrecision())));
  }

  private RexNode asLong(RexNode number) {
    return calls.cast(number, SqlTypeName.BIGINT);
  }
}
