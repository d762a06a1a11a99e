package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Lets {@code odbc.orders JOIN ch.orders} do without aliases, as standard SQL does. Calcite knows a
 * table by its last name alone, so each is given its whole name as an alias.
 */
final class TableAliases extends SqlShuttle {
  private final List<SqlIdentifier> aliased;

  private TableAliases(List<SqlIdentifier> aliased) {
    this.aliased = aliased;
  }

  static SqlNode tellApart(SqlNode query) {
    List<SqlIdentifier> tables = new ArrayList<>();
    Set<String> clashing = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    query.accept(
        new SqlBasicVisitor<Void>() {
          @Override
          public Void visit(SqlCall call) {
            if (call instanceof SqlSelect select) {
              List<SqlIdentifier> own = withoutAlias(select.getFrom()).toList();
              tables.addAll(own);
              own.stream()
                  .filter(table -> own.stream().anyMatch(other -> areNamesakes(table, other)))
                  .forEach(table -> clashing.add(aliasOf(table.names)));
            }
            return super.visit(call);
          }
        });
    // Wherever such a table stands, so that a subquery's columns stay its own.
    return clashing.isEmpty()
        ? query
        : requireNonNull(
            query.accept(
                new TableAliases(
                    tables.stream()
                        .filter(table -> clashing.contains(aliasOf(table.names)))
                        .toList())));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // The same name may also stand elsewhere, with an alias.
  public SqlNode visit(SqlIdentifier name) {
    SqlParserPos at = name.getParserPosition();
    if (aliased.stream().anyMatch(table -> table == name)) {
      return SqlStdOperatorTable.AS.createCall(
          at, name, new SqlIdentifier(aliasOf(name.names), at));
    }
    String table = aliasOf(Util.skipLast(name.names));
    return aliased.stream()
        .map(known -> aliasOf(known.names))
        .filter(table::equalsIgnoreCase)
        .findFirst()
        .map(alias -> new SqlIdentifier(List.of(alias, Util.last(name.names)), at))
        .orElse(name);
  }

  private static Stream<SqlIdentifier> withoutAlias(@Nullable SqlNode from) {
    if (from instanceof SqlJoin join) {
      return Stream.concat(withoutAlias(join.getLeft()), withoutAlias(join.getRight()));
    }
    return from instanceof SqlIdentifier table && !table.isSimple()
        ? Stream.of(table)
        : Stream.empty();
  }

  private static boolean areNamesakes(SqlIdentifier table, SqlIdentifier other) {
    return Util.last(table.names).equalsIgnoreCase(Util.last(other.names))
        && !aliasOf(table.names).equalsIgnoreCase(aliasOf(other.names));
  }

  private static String aliasOf(List<String> names) {
    return String.join(".", names);
  }
}
