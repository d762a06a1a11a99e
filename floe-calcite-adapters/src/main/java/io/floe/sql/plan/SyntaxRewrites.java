package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import io.floe.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites, before validation, the SQL that Calcite would answer wrongly into an equivalent that it
 * answers correctly.
 */
final class SyntaxRewrites extends SqlShuttle {
  private static final Pattern STATISTIC =
      Pattern.compile("(?i)(STDDEV|VAR|COVAR)_(POP|SAMP)|STDDEV|VARIANCE|REGR_S(XX|YY)");
  private static final Set<SqlKind> ROW_COMPARISONS =
      Sets.union(SqlKind.ORDER_COMPARISON, EnumSet.of(SqlKind.EQUALS, SqlKind.NOT_EQUALS));

  /** The names that PostgreSQL's users write. */
  private static final Map<String, SqlTypeName> TYPES =
      Map.of(
          "text",
          SqlTypeName.VARCHAR,
          "int4",
          SqlTypeName.INTEGER,
          "int8",
          SqlTypeName.BIGINT,
          "float8",
          SqlTypeName.DOUBLE,
          "bool",
          SqlTypeName.BOOLEAN);

  /** A DECIMAL of no size would round to a whole number. */
  @Override
  public SqlNode visit(SqlDataTypeSpec type) {
    SqlParserPos at = type.getParserPosition();
    String name = Ascii.toLowerCase(String.join(".", type.getTypeName().names));
    if (TYPES.containsKey(name)) {
      return new SqlDataTypeSpec(new SqlBasicTypeNameSpec(requireNonNull(TYPES.get(name)), at), at);
    }
    return name.equals("decimal")
            && type.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic
            && basic.getPrecision() < 0
        ? SqlTypes.anyDecimal(at)
        : type;
  }

  @Override
  public @Nullable SqlNode visit(SqlCall written) {
    SqlCall function = functionOf(written);
    if (function instanceof SqlBasicCall statistic
        && STATISTIC.matcher(function.getOperator().getName()).matches()) {
      return exactly(written, statistic);
    }
    SqlCall call = (SqlCall) requireNonNull(super.visit(written));
    if (call.isA(ROW_COMPARISONS)
        && call.operand(0) instanceof SqlCall left
        && call.operand(1) instanceof SqlCall right
        && left.getKind() == SqlKind.ROW
        && right.getKind() == SqlKind.ROW
        && left.operandCount() == right.operandCount()) {
      return compare(call, left.getOperandList(), right.getOperandList());
    }
    if (call instanceof SqlWithItem item
        && item.recursive.booleanValue()
        && item.query.getKind() == SqlKind.UNION
        && names(((SqlCall) item.query).operand(1), item.name)) {
      RecursiveTypes.applyTo(((SqlCall) item.query).operand(0));
    }
    return call;
  }

  /**
   * Computes a variance or the like in decimals. Calcite subtracts sums of squares, which in floats
   * leaves nothing of a small variance, and in integers no fraction.
   */
  private SqlNode exactly(SqlCall whole, SqlBasicCall statistic) {
    SqlParserPos at = whole.getParserPosition();
    for (int i = 0; i < statistic.operandCount(); i++) {
      statistic.setOperand(
          i,
          SqlStdOperatorTable.CAST.createCall(
              at, statistic.operand(i).accept(this), SqlTypes.anyDecimal(at)));
    }
    for (SqlCall around = whole; !around.equals(statistic); around = around.operand(0)) {
      around.setOperand(1, around.operand(1).accept(this));
    }
    return SqlStdOperatorTable.CAST.createCall(
        at, whole, new SqlDataTypeSpec(new SqlBasicTypeNameSpec(SqlTypeName.DOUBLE, at), at));
  }

  private static SqlCall functionOf(SqlCall call) {
    return (call.getKind() == SqlKind.OVER || call.getKind() == SqlKind.FILTER)
            && call.operand(0) instanceof SqlCall inner
        ? functionOf(inner)
        : call;
  }

  /**
   * Compares two rows member by member, since within a row Calcite takes NULL for the greatest
   * value.
   */
  private static SqlNode compare(SqlCall comparison, List<SqlNode> left, List<SqlNode> right) {
    SqlParserPos at = comparison.getParserPosition();
    Function<SqlOperator, SqlNode> first =
        operator ->
            operator.createCall(at, SqlNode.clone(left.get(0)), SqlNode.clone(right.get(0)));
    if (left.size() == 1) {
      return first.apply(comparison.getOperator());
    }
    SqlNode rest = compare(comparison, Util.skip(left), Util.skip(right));
    if (comparison.getKind() == SqlKind.NOT_EQUALS) {
      return SqlStdOperatorTable.OR.createCall(at, first.apply(comparison.getOperator()), rest);
    }
    SqlNode tie =
        SqlStdOperatorTable.AND.createCall(at, first.apply(SqlStdOperatorTable.EQUALS), rest);
    return switch (comparison.getKind()) {
      case EQUALS -> tie;
      case LESS_THAN, LESS_THAN_OR_EQUAL ->
          SqlStdOperatorTable.OR.createCall(at, first.apply(SqlStdOperatorTable.LESS_THAN), tie);
      default ->
          SqlStdOperatorTable.OR.createCall(at, first.apply(SqlStdOperatorTable.GREATER_THAN), tie);
    };
  }

  private static boolean names(SqlNode query, SqlIdentifier table) {
    List<SqlIdentifier> names = new ArrayList<>();
    query.accept(
        new SqlShuttle() {
          @Override
          public SqlNode visit(SqlIdentifier name) {
            names.add(name);
            return name;
          }
        });
    return names.stream()
        .anyMatch(name -> name.isSimple() && name.getSimple().equalsIgnoreCase(table.getSimple()));
  }
}
