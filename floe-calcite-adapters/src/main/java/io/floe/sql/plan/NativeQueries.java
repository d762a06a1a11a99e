package io.floe.sql.plan;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.catalog.Catalog;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each {@code TABLE(floe.native_query(...))} with the name of a table that it defines for
 * that query.
 */
final class NativeQueries extends SqlShuttle {
  private final Catalog catalog;
  private final TableResolver tables;

  NativeQueries(Catalog catalog, TableResolver tables) {
    this.catalog = catalog;
    this.tables = tables;
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    if (call.getKind() != SqlKind.COLLECTION_TABLE
        || !(call.operand(0) instanceof SqlCall function)
        || !String.join(".", function.getOperator().getNameAsId().names)
            .equalsIgnoreCase("floe.native_query")) {
      return super.visit(call);
    }
    List<String> arguments = function.getOperandList().stream().map(NativeQueries::text).toList();
    if (arguments.size() != 2) {
      throw misuse();
    }
    return new SqlIdentifier(
        tables.define("native_query", catalog.connection(arguments.get(0)).query(arguments.get(1))),
        call.getParserPosition());
  }

  private static String text(SqlNode argument) {
    if (SqlUtil.isLiteralChain(argument) || argument instanceof SqlCharStringLiteral) {
      return SqlLiteral.unchain(argument).getValueAs(String.class);
    }
    throw misuse();
  }

  private static FloeException misuse() {
    return new FloeException(
        ErrorCode.INVALID_STATEMENT,
        "floe.native_query takes two texts, as literals or parameters",
        "Write TABLE(floe.native_query('<connection>', '<its own SQL>'))");
  }
}
