package io.floe.sql.type;

import static java.util.Objects.requireNonNull;

import io.floe.type.Cell;
import io.floe.type.NumberText;
import io.floe.type.Storage;
import io.floe.type.TemporalText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.TimestampString;

/**
 * Extracts the exact values of literals, as the Java objects that a dialect writes into SQL, and
 * tells which casts keep a value.
 */
public final class Constants {
  private Constants() {}

  /**
   * The value of a literal, also under casts that keep it. Empty for NULL and any other expression.
   */
  public static Optional<Object> valueOf(RexNode node) {
    if (node instanceof RexLiteral literal) {
      return literal.isNull() ? Optional.empty() : valueOf(literal);
    }
    if (node.isA(SqlKind.CAST)) {
      RexNode operand = ((RexCall) node).getOperands().get(0);
      return valueOf(operand)
          .flatMap(
              value -> keepsValue(node) ? Optional.of(value) : converted(value, node.getType()));
    }
    return Optional.empty();
  }

  /** The expression without the outer casts that leave every value as it is. */
  public static RexNode bare(RexNode node) {
    return keepsValue(node) ? bare(((RexCall) node).getOperands().get(0)) : node;
  }

  /**
   * As {@link #bare}, and without the unpadding of a CHAR(n), whose own database compares it so.
   */
  public static RexNode asCompared(RexNode node) {
    return bare(node) instanceof RexCall call
            && call.getOperator().equals(PlannerOperators.UNPADDED)
            && SqlTypes.has(call.getOperands().get(0).getType(), Storage.Notation.PADDED)
        ? call.getOperands().get(0)
        : bare(node);
  }

  /** Whether a cast gives its operand's value, as far as that can be told without a row. */
  public static boolean survives(RexNode cast) {
    RexNode operand = ((RexCall) cast).getOperands().get(0);
    RelDataType to = cast.getType();
    return keepsValue(cast)
        || RexUtil.isNullLiteral(operand, true)
        || valueOf(cast).isPresent()
        || valueOf(operand)
            .filter(
                value ->
                    value instanceof BigDecimal number
                        && (SqlTypeUtil.isApproximateNumeric(to)
                            || (SqlTypeUtil.isExactNumeric(to) && number.scale() <= to.getScale())))
            .isPresent();
  }

  /** Whether this is a cast that every value of its operand survives. */
  public static boolean keepsValue(RexNode node) {
    if (!node.isA(SqlKind.CAST)) {
      return false;
    }
    RelDataType from = ((RexCall) node).getOperands().get(0).getType();
    RelDataType to = node.getType();
    if (SqlTypeUtil.isExactNumeric(from) && to.getSqlTypeName() == SqlTypeName.DECIMAL) {
      return to.getScale() >= from.getScale()
          && to.getPrecision() - to.getScale() >= from.getPrecision() - from.getScale();
    }
    if (from.getSqlTypeName() == SqlTypeName.REAL && to.getSqlTypeName() == SqlTypeName.DOUBLE) {
      return true;
    }
    boolean alike =
        (SqlTypeUtil.isIntType(from) && SqlTypeUtil.isIntType(to))
            || (SqlTypeUtil.isCharacter(from) && to.getSqlTypeName() == SqlTypeName.VARCHAR)
            || (from.getSqlTypeName() == to.getSqlTypeName()
                && to.getSqlTypeName() != SqlTypeName.CHAR);
    return alike && SqlTypeUtil.comparePrecision(to.getPrecision(), from.getPrecision()) >= 0;
  }

  private static Optional<Object> valueOf(RexLiteral literal) {
    return Optional.ofNullable(
        switch (literal.getType().getSqlTypeName()) {
          case BOOLEAN -> literal.getValueAs(Boolean.class);
          case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL ->
              withoutPadding(requireNonNull(literal.getValueAs(BigDecimal.class)));
          case DOUBLE -> literal.getValueAs(Double.class);
          case CHAR, VARCHAR -> literal.getValueAs(String.class);
          case DATE -> LocalDate.ofEpochDay(requireNonNull(literal.getValueAs(Integer.class)));
          case TIMESTAMP ->
              LocalDateTime.parse(
                  String.valueOf(literal.getValueAs(TimestampString.class)).replace(' ', 'T'));
          default -> null;
        });
  }

  /** Calcite pads a literal to the scale of what it is compared with. */
  private static BigDecimal withoutPadding(BigDecimal number) {
    return number.setScale(Math.max(0, number.stripTrailingZeros().scale()));
  }

  private static Optional<Object> converted(Object value, RelDataType to) {
    Cell cell = new Cell();
    cell.setText(value.toString());
    boolean parsable = value instanceof String || value instanceof LocalDate;
    if (parsable
        && SqlTypes.isTimestamp(to)
        && TemporalText.parse(cell)
        && cell.nanos() % Cell.tenTo(9 - to.getPrecision()) == 0) {
      return Optional.of(cell.timestamp());
    }
    if (value instanceof String text
        && SqlTypeUtil.isDate(to)
        && text.matches("\\d{4}-\\d\\d-\\d\\d")
        && TemporalText.parse(cell)) {
      return Optional.of(cell.timestamp().toLocalDate());
    }
    if (value instanceof String && SqlTypes.isAnyDecimal(to) && NumberText.parseDecimal(cell)) {
      return Optional.of(cell.decimal());
    }
    return value instanceof BigDecimal number && to.getSqlTypeName() == SqlTypeName.DOUBLE
        ? Optional.of(number.doubleValue())
        : Optional.empty();
  }
}
