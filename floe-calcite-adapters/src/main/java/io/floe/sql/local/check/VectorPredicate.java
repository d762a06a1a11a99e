package io.floe.sql.local.check;

import io.floe.gate.rule.CheckRule;
import io.floe.sql.local.expression.LocalFunctions;
import io.floe.sql.relation.Scan;
import io.floe.sql.type.Constants;
import io.floe.type.Cell;
import io.floe.type.CellOrder;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.ColumnValues;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Evaluates a check that has only comparisons, IN, IS NULL, AND, OR and NOT, a column at a time and
 * without allocating per value.
 */
final class VectorPredicate {
  private final List<Column> checked;

  /** A column or a constant. Two can be compared if their families are equal. */
  private record Operand(
      ColumnType.Kind family, Function<List<ColumnValues>, ColumnValues> cells, Cell holder) {}

  private VectorPredicate(List<Column> checked) {
    this.checked = checked;
  }

  /** Absent if the predicate uses any other operator. */
  static Optional<CheckRule.Test> of(Filter predicate) {
    return new VectorPredicate(((Scan) predicate.getInput()).relation().columns())
        .rowsWhere(
            RexUtil.expandSearch(
                predicate.getCluster().getRexBuilder(), null, predicate.getCondition()),
            false);
  }

  /** Finds the rows for which the node is TRUE, or those for which it is FALSE. NULL is neither. */
  private Optional<CheckRule.Test> rowsWhere(RexNode node, boolean truth) {
    List<RexNode> operands = node instanceof RexCall call ? call.getOperands() : List.of();
    return switch (node.getKind()) {
      case NOT -> rowsWhere(operands.get(0), !truth);
      case AND, OR -> combine(operands, node.isA(SqlKind.AND) == truth, truth);
      case INPUT_REF ->
          where(node, cell -> cell.form() != Cell.Form.NULL && (cell.number() != 0) == truth);
      case IS_NULL -> where(operands.get(0), cell -> (cell.form() == Cell.Form.NULL) == truth);
      case IS_NOT_NULL -> where(operands.get(0), cell -> (cell.form() != Cell.Form.NULL) == truth);
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          operand(operands.get(0))
              .flatMap(
                  left ->
                      operand(operands.get(1))
                          .filter(right -> right.family == left.family)
                          .map(right -> compare(left, node.getKind(), right, truth)));
      default -> Optional.empty();
    };
  }

  private Optional<CheckRule.Test> combine(List<RexNode> operands, boolean all, boolean truth) {
    List<CheckRule.Test> parts =
        operands.stream().flatMap(operand -> rowsWhere(operand, truth).stream()).toList();
    if (parts.size() < operands.size()) {
      return Optional.empty();
    }
    return Optional.of(
        (columns, rows) -> {
          BitSet found = parts.get(0).failing(columns, rows);
          for (CheckRule.Test part : parts.subList(1, parts.size())) {
            if (all) {
              found.and(part.failing(columns, rows));
            } else {
              found.or(part.failing(columns, rows));
            }
          }
          return found;
        });
  }

  private Optional<CheckRule.Test> where(RexNode node, Predicate<Cell> wanted) {
    return operand(node).map(operand -> select(operand, wanted));
  }

  private static CheckRule.Test select(Operand operand, Predicate<Cell> wanted) {
    return (columns, rows) -> {
      ColumnValues cells = operand.cells.apply(columns);
      BitSet found = new BitSet();
      for (int row = 0; row < rows; row++) {
        cells.read(row, operand.holder);
        if (wanted.test(operand.holder)) {
          found.set(row);
        }
      }
      return found;
    };
  }

  private static CheckRule.Test compare(Operand left, SqlKind kind, Operand right, boolean truth) {
    return (columns, rows) -> {
      ColumnValues lefts = left.cells.apply(columns);
      ColumnValues rights = right.cells.apply(columns);
      BitSet found = new BitSet();
      for (int row = 0; row < rows; row++) {
        lefts.read(row, left.holder);
        rights.read(row, right.holder);
        if (left.holder.form() != Cell.Form.NULL
            && right.holder.form() != Cell.Form.NULL
            && holds(kind, order(left.holder, right.holder)) == truth) {
          found.set(row);
        }
      }
      return found;
    };
  }

  private static boolean holds(SqlKind kind, int order) {
    return switch (kind) {
      case EQUALS -> order == 0;
      case NOT_EQUALS -> order != 0;
      case LESS_THAN -> order < 0;
      case LESS_THAN_OR_EQUAL -> order <= 0;
      case GREATER_THAN -> order > 0;
      default -> order >= 0;
    };
  }

  private static int order(Cell left, Cell right) {
    return left.form() == Cell.Form.FLOAT32 || left.form() == Cell.Form.FLOAT64
        ? Long.compare(
            LocalFunctions.comparedFloat(left.real()), LocalFunctions.comparedFloat(right.real()))
        : CellOrder.compare(left, right);
  }

  private Optional<Operand> operand(RexNode node) {
    if (Constants.bare(node) instanceof RexInputRef column) {
      ColumnType.Kind kind = checked.get(column.getIndex()).type().kind();
      return Optional.of(
          new Operand(
              kind == ColumnType.Kind.INTEGER ? ColumnType.Kind.DECIMAL : kind,
              columns -> columns.get(column.getIndex()),
              new Cell()));
    }
    return Constants.valueOf(node)
        .map(
            value -> {
              Cell constant = new Cell();
              constant.setValue(value);
              return new Operand(familyOf(constant), columns -> (index, cell) -> {}, constant);
            });
  }

  /** The family of a constant. */
  private static ColumnType.Kind familyOf(Cell cell) {
    return switch (cell.form()) {
      case BOOLEAN -> ColumnType.Kind.BOOLEAN;
      case EXACT, WIDE -> ColumnType.Kind.DECIMAL;
      case FLOAT32, FLOAT64 -> ColumnType.Kind.FLOAT;
      case DATE -> ColumnType.Kind.DATE;
      case TIMESTAMP -> ColumnType.Kind.TIMESTAMP;
      default -> ColumnType.Kind.TEXT;
    };
  }
}
