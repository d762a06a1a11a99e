package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.type.Binding;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the cost of planning in step with a statement's length. It reshapes what Calcite would copy
 * or nest without bound, and refuses a statement that is still too large.
 */
final class ExpressionSizes extends SqlShuttle {
  private static final long MOST_TERMS = 500_000;

  /** A smaller operand is cheap to copy, and can then be pushed down. */
  private static final int LARGEST_COPIED = 40;

  /** A longer list of rows becomes a join. */
  private static final int LONGEST_ROW_LIST = 200;

  private static final int LONGEST_CHAIN = 16;

  /** Of each call that has been visited, once Calcite has made its copies. */
  private final IdentityHashMap<SqlNode, Long> sizes = new IdentityHashMap<>();

  @Override
  public SqlNode visit(SqlCall written) {
    SqlCall call =
        written.isA(EnumSet.of(SqlKind.AND, SqlKind.OR))
            ? chain(written)
            : (SqlCall) requireNonNull(super.visit(written));
    List<SqlNode> operands = call.getOperandList();
    if (call.isA(EnumSet.of(SqlKind.IN, SqlKind.NOT_IN))
        && operands.get(0).getKind() == SqlKind.ROW
        && operands.get(1) instanceof SqlNodeList rows
        && rows.size() >= LONGEST_ROW_LIST
        && rows.stream().allMatch(row -> row.getKind() == SqlKind.ROW)) {
      call.setOperand(
          1, SqlStdOperatorTable.VALUES.createCall(rows.getParserPosition(), rows.getList()));
    }
    int bound =
        IntStream.range(0, operands.size())
            .filter(
                index ->
                    copies(call, index) > 1
                        && sizeOf(operands.get(index)) > LARGEST_COPIED
                        && mayBind(call, index))
            .findFirst()
            .orElse(-1);
    long size = 1;
    for (int index = 0; index < operands.size(); index++) {
      size +=
          index == bound
              ? sizeOf(operands.get(index)) + copies(call, index)
              : copies(call, index) * sizeOf(operands.get(index));
    }
    if (size > MOST_TERMS) {
      throw new FloeException(
          ErrorCode.TOO_LARGE,
          "The statement's expressions have more than 500,000 terms, counting each copy that COALESCE, NULLIF, GREATEST, LEAST, BETWEEN, IN and CASE make of an operand",
          "Compute an inner expression in a subquery, or join a table in place of a long list");
    }
    SqlCall result = bound < 0 ? call : Binding.around(call, bound);
    sizes.put(result, size);
    return result;
  }

  /** How many times Calcite's own form of the call holds that operand. */
  private static long copies(SqlCall call, int index) {
    return switch (Ascii.toUpperCase(call.getOperator().getName())) {
      case "COALESCE", "IFNULL" -> index < call.operandCount() - 1 ? 2 : 1;
      case "GREATEST", "LEAST" -> 2L * call.operandCount();
      case "IN", "NOT IN" ->
          index == 0 && call.operand(1) instanceof SqlNodeList list ? list.size() : 1;
      case "NULLIF" -> index == 0 ? 2 : 1;
      default -> call.getKind() == SqlKind.BETWEEN && index == 0 ? 2 : 1;
    };
  }

  /** Only an operand that is always computed, and that is one value. */
  private static boolean mayBind(SqlCall call, int index) {
    return call.operand(index).getKind() != SqlKind.ROW
        && (index == 0 || call.getOperator().getName().matches("(?i)GREATEST|LEAST"));
  }

  private long sizeOf(@Nullable SqlNode node) {
    return node instanceof SqlNodeList list
        ? list.stream().mapToLong(this::sizeOf).sum()
        : sizes.getOrDefault(node, 1L);
  }

  /** The parser nests each AND or OR in the next. A balanced tree is no deeper than the stack. */
  private SqlCall chain(SqlCall last) {
    List<SqlNode> parts = new ArrayList<>();
    SqlNode rest = last;
    for (;
        rest instanceof SqlCall link && link.getKind() == last.getKind();
        rest = link.operand(0)) {
      parts.add(link.operand(1));
    }
    parts.add(rest);
    return (SqlCall) balanced(last, Lists.reverse(parts));
  }

  private SqlNode balanced(SqlCall model, List<SqlNode> parts) {
    if (parts.size() == 1) {
      return requireNonNull(parts.get(0).accept(this));
    }
    int cut = parts.size() > LONGEST_CHAIN ? parts.size() / 2 : parts.size() - 1;
    SqlNode left = balanced(model, parts.subList(0, cut));
    SqlNode right = balanced(model, parts.subList(cut, parts.size()));
    SqlCall call = model.getOperator().createCall(model.getParserPosition(), left, right);
    sizes.put(call, 1 + sizeOf(left) + sizeOf(right));
    return call;
  }
}
