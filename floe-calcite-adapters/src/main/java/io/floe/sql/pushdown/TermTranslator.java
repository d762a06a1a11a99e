package io.floe.sql.pushdown;

import io.floe.source.PushdownSupport;
import io.floe.source.Term;
import io.floe.sql.type.Constants;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Writes a value in a source's dialect, if it is on the allow-list: a column, and exact numbers
 * that are widened, added, subtracted, multiplied or chosen by CASE.
 *
 * <p>Nothing that can fail is on it, such as a division or a sum of two integers: a source would
 * wrap it, or compute it for rows that a filter leaves out.
 */
record TermTranslator(SourceSelect select) {
  private static final Map<SqlKind, String> ARITHMETIC =
      Map.of(SqlKind.PLUS, " + ", SqlKind.MINUS, " - ", SqlKind.TIMES, " * ");

  static boolean isExact(Term term) {
    return term.is(ColumnType.Kind.INTEGER) || term.is(ColumnType.Kind.DECIMAL);
  }

  Optional<Term> translate(RexNode node) {
    if (node instanceof RexInputRef column) {
      return Optional.of(select.terms().get(column.getIndex()));
    }
    RelDataType type = node.getType();
    RexNode bare = Constants.bare(node);
    if (SqlTypeUtil.isExactNumeric(type)) {
      return number(node)
          .map(
              sql ->
                  select.number(
                      sql,
                      new Column(
                          select.nameFor(RelOptUtil.InputFinder.bits(node).asList()),
                          SqlTypes.columnType(type, ""),
                          type.isNullable())));
    }
    // A REAL is not read as a DOUBLE is.
    return bare instanceof RexInputRef && !SqlTypeUtil.isApproximateNumeric(type)
        ? translate(bare)
        : Optional.empty();
  }

  private Optional<String> number(RexNode node) {
    ColumnType type = asDecimal(node.getType());
    Optional<Object> constant = Constants.valueOf(node);
    if (constant.isPresent() || RexUtil.isNullLiteral(node, true)) {
      // As text, since ClickHouse reads a literal with a point as a float.
      return select
          .dialect()
          .decimal(
              constant
                  .map(value -> "'" + ((BigDecimal) value).toPlainString() + "'")
                  .orElse("NULL"),
              type);
    }
    if (!Constants.bare(node).equals(node)) {
      return operand(Constants.bare(node), type);
    }
    if (!(node instanceof RexCall call)) {
      return Optional.empty();
    }
    if (call.isA(SqlKind.CASE)) {
      return choice(call, type);
    }
    String operator = ARITHMETIC.get(call.getKind());
    if (operator == null || !SqlTypeUtil.isDecimal(call.getType())) {
      return Optional.empty();
    }
    // Each keeps its own scale, and has room for the result.
    List<String> operands =
        call.getOperands().stream()
            .flatMap(
                operand ->
                    operand(
                        operand,
                        ColumnType.decimal(
                            type.precision(),
                            type.precision() == 0 ? 0 : asDecimal(operand.getType()).scale()))
                        .stream())
            .toList();
    return operands.size() == 2
        ? select.dialect().decimal(String.join(operator, operands), type)
        : Optional.empty();
  }

  private Optional<String> choice(RexCall call, ColumnType type) {
    StringBuilder sql = new StringBuilder("CASE");
    for (int i = 0; i < call.getOperands().size(); i++) {
      RexNode operand = call.getOperands().get(i);
      boolean isTest = RexUtil.isCasePredicate(call, i);
      Optional<String> part =
          isTest ? new ConditionTranslator(select).translate(operand) : operand(operand, type);
      if (part.isEmpty()) {
        return Optional.empty();
      }
      sql.append(isTest ? " WHEN " : i % 2 == 1 ? " THEN " : " ELSE ").append(part.get());
    }
    return select.dialect().decimal(sql + " END", type);
  }

  private Optional<String> operand(RexNode node, ColumnType type) {
    return translate(node)
        .filter(term -> isExact(term) && term.supports(PushdownSupport.KEY))
        .flatMap(term -> select.dialect().decimal(term.sql(), type));
  }

  /** The decimal that holds every value of an exact type. */
  static ColumnType asDecimal(RelDataType type) {
    return SqlTypes.isAnyDecimal(type)
        ? ColumnType.ANY_DECIMAL
        : ColumnType.decimal(type.getPrecision(), Math.max(0, type.getScale()));
  }
}
