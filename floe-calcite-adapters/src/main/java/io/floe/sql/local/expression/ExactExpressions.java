package io.floe.sql.local.expression;

import static java.util.stream.Collectors.toSet;

import io.floe.error.FloeException;
import io.floe.sql.type.Binding;
import io.floe.sql.type.Constants;
import io.floe.sql.type.PlannerOperators;
import io.floe.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites expressions where Calcite's generated code would give another answer than standard SQL:
 * it wraps integers, cuts quotients and timestamps, and orders and counts text by UTF-16 units.
 */
public final class ExactExpressions extends RexShuttle {
  private static final Map<SqlKind, SqlOperator> CHECKED =
      Map.of(
          SqlKind.PLUS, SqlStdOperatorTable.CHECKED_PLUS,
          SqlKind.MINUS, SqlStdOperatorTable.CHECKED_MINUS,
          SqlKind.TIMES, SqlStdOperatorTable.CHECKED_MULTIPLY,
          SqlKind.DIVIDE, SqlStdOperatorTable.CHECKED_DIVIDE,
          SqlKind.MINUS_PREFIX, SqlStdOperatorTable.CHECKED_UNARY_MINUS);

  /** Calcite would round a date to one of these as if its days were milliseconds. */
  private static final Set<TimeUnitRange> WITHIN_A_DAY =
      EnumSet.of(
          TimeUnitRange.HOUR,
          TimeUnitRange.MINUTE,
          TimeUnitRange.SECOND,
          TimeUnitRange.MILLISECOND);

  private final RexBuilder builder;
  private final LocalCalls calls;
  private final TimestampCalls timestamps;
  private final TextCalls texts;
  private final SpecialCalls specials;

  /** The variables of the {@link Binding bindings} whose bodies are being rewritten. */
  private final Deque<AtomicReference<@Nullable Object>> bound = new ArrayDeque<>();

  public ExactExpressions(RexBuilder builder) {
    this.builder = builder;
    this.calls = new LocalCalls(builder);
    this.specials = new SpecialCalls(calls);
    this.texts = new TextCalls(builder, calls);
    this.timestamps = new TimestampCalls(builder, calls);
  }

  @Override
  public RexNode visitInputRef(RexInputRef reference) {
    return new RexInputRef(reference.getIndex(), calls.carried(reference.getType()));
  }

  @Override
  public RexNode visitCorrelVariable(RexCorrelVariable variable) {
    return builder.makeCorrel(calls.carried(variable.getType()), variable.id);
  }

  @Override
  public RexNode visitFieldAccess(RexFieldAccess access) {
    return builder.makeFieldAccess(
        access.getReferenceExpr().accept(this), access.getField().getIndex());
  }

  @Override
  public RexNode visitLiteral(RexLiteral literal) {
    if (!SqlTypes.isTimestamp(literal.getType())) {
      return literal;
    }
    RelDataType carried = calls.carried(literal.getType());
    return Constants.valueOf(literal)
        .map(
            value ->
                builder.makeExactLiteral(LocalFunctions.seconds((LocalDateTime) value), carried))
        .orElseGet(() -> builder.makeNullLiteral(carried));
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (call.isA(SqlKind.SEARCH)) {
      return RexUtil.expandSearch(builder, null, call).accept(this);
    }
    RelDataType type = call.getType();
    if (call.getOperator() instanceof Binding) {
      return bind(call);
    }
    if (call.getOperator() instanceof Binding.Reference) {
      return calls.supplied(calls.carried(type), bound.element()::get);
    }
    if (call.getOperator().equals(PlannerOperators.IN_LIST)) {
      return inList(call);
    }
    List<RexNode> operands = visitList(call.getOperands());
    return (call.isA(SqlKind.CAST)
            ? specials.cast(call, operands.get(0))
            : Optional.<RexNode>empty())
        .orElseGet(() -> rewrite(call, specials.guarded(call, operands)));
  }

  /** A CASE computes its branch only after its condition, which here stores the value. */
  private RexNode bind(RexCall let) {
    AtomicReference<@Nullable Object> variable = new AtomicReference<>();
    RexNode stored =
        calls.applied(
            builder.getTypeFactory().createSqlType(SqlTypeName.BOOLEAN),
            value -> {
              variable.set(value);
              return true;
            },
            let.getOperands().get(0).accept(this));
    bound.push(variable);
    RexNode body = let.getOperands().get(1).accept(this);
    bound.pop();
    return builder.makeCall(
        body.getType(),
        SqlStdOperatorTable.CASE,
        List.of(stored, body, calls.supplied(body.getType(), () -> null)));
  }

  private RexNode inList(RexCall call) {
    Set<Object> keys =
        call.getOperands().stream()
            .skip(1)
            .map(constant -> keyOf(Constants.valueOf(constant).orElseThrow()))
            .collect(toSet());
    return calls.applied(
        call.getType(),
        value -> value == null ? null : keys.contains(keyOf(value)),
        call.getOperands().get(0).accept(this));
  }

  /** The same for a constant and for a local value that equals it. */
  private static Object keyOf(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return LocalFunctions.comparedFloat(((Number) value).doubleValue());
    }
    if (value instanceof LocalDate date) {
      return keyOf(date.toEpochDay());
    }
    if (value instanceof LocalDateTime time) {
      return keyOf(LocalFunctions.seconds(time));
    }
    return value instanceof Number number
        ? (number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue()))
            .stripTrailingZeros()
        : value;
  }

  /** Takes the original call, and its operands already rewritten. */
  private RexNode rewrite(RexCall call, List<RexNode> operands) {
    RelDataType type = call.getType();
    if ((call.isA(SqlKind.FLOOR) || call.isA(SqlKind.CEIL))
        && SqlTypeUtil.isDate(type)
        && operands.get(1) instanceof RexLiteral unit
        && WITHIN_A_DAY.contains(unit.getValue())) {
      return operands.get(0);
    }
    if (call.getOperator().equals(PlannerOperators.EPOCH_DAY)) {
      return calls.call("epochDay", type, operands.get(0));
    }
    if (call.getOperator().equals(PlannerOperators.DAYS)) {
      return calls.call("days", type, calls.cast(operands.get(0), SqlTypeName.BIGINT));
    }
    if (SqlTypes.isTimestamp(type)
        || call.getOperands().stream()
            .anyMatch(operand -> SqlTypes.isTimestamp(operand.getType()))) {
      return timestamps.rewrite(call, operands);
    }
    if (call.getOperator().equals(PlannerOperators.AT_MOST_ONE)) {
      return calls.call("atMostOne", type, operands.get(0));
    }
    if (SqlTypeUtil.isDate(type)
        && operands.stream()
            .map(operand -> operand.getType().getSqlTypeName())
            .anyMatch(
                name ->
                    name != SqlTypeName.INTERVAL_DAY
                        && SqlTypeName.DAY_INTERVAL_TYPES.contains(name))) {
      throw FloeException.unsupported(
          "Adding hours, minutes or seconds to a DATE", "CAST it to TIMESTAMP first");
    }
    Optional<RexNode> overText = texts.rewrite(call, operands);
    if (overText.isPresent()) {
      return overText.get();
    }
    if (call.isA(SqlKind.BINARY_COMPARISON)
        && operands.stream()
            .anyMatch(operand -> SqlTypeUtil.isApproximateNumeric(operand.getType()))) {
      return call.clone(type, operands.stream().map(calls::comparedFloat).toList());
    }
    if (call.isA(SqlKind.CAST)
        && SqlTypeUtil.isIntType(type)
        && SqlTypeUtil.isApproximateNumeric(operands.get(0).getType())) {
      return builder.makeAbstractCast(
          type,
          calls.call("finite", calls.typed(type, SqlTypeName.DECIMAL), operands.get(0)),
          false);
    }
    if (call.isA(SqlKind.CAST)
        && type.getSqlTypeName() == SqlTypeName.REAL
        && operands.get(0).getType().getSqlTypeName() == SqlTypeName.DOUBLE) {
      return calls.call("real", type, operands.get(0));
    }
    if (call.getOperator().equals(SqlStdOperatorTable.ABS) && SqlTypeUtil.isIntType(type)) {
      RexNode number = operands.get(0);
      return builder.makeCall(
          type,
          SqlStdOperatorTable.CASE,
          List.of(
              builder.makeCall(SqlStdOperatorTable.LESS_THAN, number, calls.integer(0)),
              builder.makeCall(type, SqlStdOperatorTable.CHECKED_UNARY_MINUS, operands),
              number));
    }
    if (SqlTypeUtil.isIntType(type)
        && CHECKED.containsKey(call.getKind())
        && operands.stream().allMatch(operand -> SqlTypeUtil.isIntType(operand.getType()))) {
      return builder.makeCall(type, CHECKED.get(call.getKind()), operands);
    }
    if (call.isA(SqlKind.DIVIDE) && SqlTypeUtil.isDecimal(type)) {
      return calls.call(
          "divide",
          type,
          calls.asDecimal(operands.get(0)),
          calls.asDecimal(operands.get(1)),
          calls.integer(type.getScale()));
    }
    return call.clone(type, operands);
  }
}
