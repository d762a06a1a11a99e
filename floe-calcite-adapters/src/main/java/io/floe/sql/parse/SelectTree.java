package io.floe.sql.parse;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds the tree of a SELECT that no user wrote. */
public final class SelectTree {
  private SelectTree() {}

  /** A SELECT of those expressions from that table, with no other clause. */
  public static SqlSelect of(List<SqlNode> expressions, List<String> table) {
    SqlParserPos at = SqlParserPos.ZERO;
    return new SqlSelect(
        at,
        null,
        new SqlNodeList(expressions, at),
        new SqlIdentifier(table, at),
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }
}
