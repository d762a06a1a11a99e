package io.floe.sql.parse;

import io.floe.type.CellText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Puts parameters into the tree as literals. They never become SQL text on the way. */
final class ParameterBinder extends SqlShuttle {
  private final List<@Nullable Object> parameters;

  /** Takes the classes that a {@link io.floe.batch.RowReader} gives. */
  ParameterBinder(List<@Nullable Object> parameters) {
    this.parameters = parameters;
  }

  @Override
  public SqlNode visit(SqlDynamicParam parameter) {
    Object value = parameters.get(parameter.getIndex());
    SqlParserPos at = parameter.getParserPosition();
    if (value == null) {
      return SqlLiteral.createNull(at);
    }
    if (value instanceof Boolean flag) {
      return SqlLiteral.createBoolean(flag, at);
    }
    if (value instanceof Float || value instanceof Double) {
      // Through text, since no literal stands for NaN or an infinity.
      SqlTypeName type = value instanceof Float ? SqlTypeName.REAL : SqlTypeName.DOUBLE;
      return SqlStdOperatorTable.CAST.createCall(
          at,
          SqlLiteral.createCharString(value.toString(), at),
          new SqlDataTypeSpec(new SqlBasicTypeNameSpec(type, at), at));
    }
    if (value instanceof Number number) {
      BigDecimal exact = new BigDecimal(number.toString());
      SqlNumericLiteral literal = SqlLiteral.createExactNumeric(exact.abs().toPlainString(), at);
      return exact.signum() < 0 ? SqlLiteral.createNegative(literal, at) : literal;
    }
    if (value instanceof byte[] bytes) {
      return SqlLiteral.createBinaryString(bytes, at);
    }
    if (value instanceof LocalDate date) {
      return SqlLiteral.createUnknown("DATE", date.toString(), at);
    }
    if (value instanceof LocalDateTime timestamp) {
      return SqlLiteral.createUnknown("TIMESTAMP", CellText.of(timestamp), at);
    }
    return SqlLiteral.createCharString((String) value, at);
  }
}
