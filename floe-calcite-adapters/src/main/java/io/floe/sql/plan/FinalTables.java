package io.floe.sql.plan;

import io.floe.error.FloeException;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.parse.CommandParser;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlTableRef;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a ClickHouse table that has the word FINAL with a table that it defines. After any other
 * table the word is an alias.
 */
final class FinalTables extends SqlShuttle {
  private final Catalog catalog;
  private final TableResolver tables;

  FinalTables(Catalog catalog, TableResolver tables) {
    this.catalog = catalog;
    this.tables = tables;
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    boolean hasAlias = call.getKind() == SqlKind.AS;
    if (!((hasAlias ? call.operand(0) : call) instanceof SqlTableRef hinted)) {
      return super.visit(call);
    }
    SqlNodeList hints = hinted.operand(1);
    if (!hints.stream()
        .allMatch(hint -> ((SqlHint) hint).getName().equals(CommandParser.FINAL_HINT))) {
      throw FloeException.unsupported("A hint on a table", "Leave it out");
    }
    SqlIdentifier name = hinted.operand(0);
    Catalog.Found found = catalog.find(name.names);
    Optional<SqlNode> merged =
        found
            .namespace()
            .merged(found.table())
            .map(
                rows ->
                    new SqlIdentifier(
                        tables.define(String.join(".", found.name()) + " FINAL", rows),
                        name.getParserPosition()));
    if (!hasAlias) {
      return SqlValidatorUtil.addAlias(
          merged.orElse(name), merged.isPresent() ? found.table() : "final");
    }
    call.setOperand(
        0,
        merged.orElseThrow(
            () ->
                FloeException.unsupported(
                    "FINAL on a table that is not ClickHouse's", "Leave it out")));
    return call;
  }
}
