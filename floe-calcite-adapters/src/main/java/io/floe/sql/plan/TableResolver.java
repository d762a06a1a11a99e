package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;

import io.floe.error.FloeException;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.util.SqlBasicVisitor;

/**
 * Calcite's catalog reader over only the tables that one statement names. Calcite's own look-up
 * would list whole schemas, and take the first of two names that differ in letter case.
 */
final class TableResolver extends CalciteCatalogReader {
  private final Catalog catalog;
  private final Set<List<String>> registered = new HashSet<>();

  TableResolver(Catalog catalog, SqlTypes types) {
    super(
        CalciteSchema.createRootSchema(false, false),
        new NameMatcher(),
        List.of(List.of()),
        types,
        new CalciteConnectionConfigImpl(new Properties()));
    this.catalog = catalog;
  }

  /** Finds every table in the FROM clauses of a query, or throws with the nearest name. */
  void registerTablesOf(SqlNode query) {
    Set<String> commonTables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<SqlIdentifier> tables = new ArrayList<>();
    query.accept(
        new SqlBasicVisitor<Void>() {
          @Override
          public Void visit(SqlCall call) {
            if (call instanceof SqlWithItem item) {
              commonTables.add(item.name.getSimple());
            }
            sourcesOf(call).forEach(source -> tableIn(source).ifPresent(tables::add));
            return super.visit(call);
          }
        });
    tables.stream()
        .filter(table -> !(table.isSimple() && commonTables.contains(table.getSimple())))
        .forEach(table -> register(table.names));
  }

  RelOptTable register(List<String> name) {
    if (registered.add(name)) {
      Catalog.Found found = catalog.find(name);
      // As in Calcite, two such names are one; it must not stand for two tables.
      registered.stream()
          .filter(
              other -> !other.equals(name) && other.toString().equalsIgnoreCase(name.toString()))
          .filter(other -> !catalog.find(other).table().equals(found.table()))
          .findAny()
          .ifPresent(
              other -> {
                throw FloeException.unsupported(
                    "One statement over two tables that differ only in letter case, "
                        + String.join(".", name)
                        + " and "
                        + String.join(".", other)
                        + ",",
                    "Create a view of one under another name");
              });
      catalog.register(name, rootSchema.plus());
    }
    return requireNonNull(getTable(name));
  }

  private static List<SqlNode> sourcesOf(SqlCall call) {
    if (call instanceof SqlSelect select) {
      return Stream.ofNullable(select.getFrom()).toList();
    }
    return call instanceof SqlJoin join
        ? List.of(join.getLeft(), join.getRight())
        : call.getKind() == SqlKind.EXPLICIT_TABLE ? List.of(call.<SqlNode>operand(0)) : List.of();
  }

  private static Optional<SqlIdentifier> tableIn(SqlNode source) {
    if (source.getKind() == SqlKind.AS) {
      return tableIn(((SqlCall) source).operand(0));
    }
    return source instanceof SqlIdentifier table ? Optional.of(table) : Optional.empty();
  }
}
