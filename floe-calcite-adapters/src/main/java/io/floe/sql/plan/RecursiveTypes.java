package io.floe.sql.plan;

import io.floe.sql.type.SqlTypes;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInternalOperator;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;

/**
 * Gives the first SELECT of a recursive query the widest types of their kinds. Calcite holds every
 * round to those, and would cut a text that grows.
 */
final class RecursiveTypes {
  private static final SqlOperator WIDEST =
      new SqlInternalOperator(
          "WIDEST",
          SqlKind.OTHER,
          2,
          true,
          call -> ((SqlTypes) call.getTypeFactory()).widest(call.getOperandType(0)),
          null,
          OperandTypes.ANY) {
        @Override
        public void unparse(SqlWriter writer, SqlCall call, int left, int right) {
          call.operand(0).unparse(writer, left, right);
        }
      };

  /** Calcite's own, and the one that turns a widening into a cast. */
  static final SqlRexConvertletTable CONVERTLETS =
      call ->
          !call.getOperator().equals(WIDEST)
              ? StandardConvertletTable.INSTANCE.get(call)
              : (context, widening) -> {
                RexNode value = context.convertExpression(widening.operand(0));
                return context
                    .getRexBuilder()
                    .makeAbstractCast(
                        ((SqlTypes) context.getTypeFactory()).widest(value.getType()),
                        value,
                        false);
              };

  private RecursiveTypes() {}

  static void applyTo(SqlNode query) {
    if (query instanceof SqlSelect select) {
      select.setSelectList(
          new SqlNodeList(
              select.getSelectList().stream().map(RecursiveTypes::ofColumn).toList(),
              query.getParserPosition()));
    } else if (query.getKind() == SqlKind.ROW) {
      SqlCall row = (SqlCall) query;
      IntStream.range(0, row.operandCount())
          .forEach(index -> row.setOperand(index, ofValue(row.operand(index))));
    } else if (query.getKind() == SqlKind.VALUES || query.isA(SqlKind.SET_QUERY)) {
      ((SqlCall) query).getOperandList().forEach(RecursiveTypes::applyTo);
    }
  }

  private static SqlNode ofColumn(SqlNode column) {
    if (column instanceof SqlIdentifier name && name.isStar()) {
      return column;
    }
    String alias = SqlValidatorUtil.alias(column);
    SqlNode widened = ofValue(SqlUtil.stripAs(column));
    return alias == null ? widened : SqlValidatorUtil.addAlias(widened, alias);
  }

  private static SqlNode ofValue(SqlNode value) {
    return SqlUtil.isNullLiteral(value, false)
        ? value
        : WIDEST.createCall(value.getParserPosition(), value);
  }
}
