package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RelationTable;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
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
 * Resolves the table names of one statement, and registers only those tables with Calcite.
 * Calcite's own look-up would list whole schemas, and take the first of two names that differ in
 * letter case.
 */
final class TableResolver {
  private final Catalog catalog;
  private final SqlTypes types;
  private final List<String> prefix;
  private final CalciteSchema root = CalciteSchema.createRootSchema(false, false);
  private final Set<List<String>> registered = new HashSet<>();
  private boolean exactCase;

  /** The prefix goes before each name. */
  TableResolver(Catalog catalog, SqlTypes types, List<String> prefix) {
    this.prefix = prefix;
    this.catalog = catalog;
    this.types = types;
  }

  /**
   * Names ignore case, unless case is all that tells two of the statement's tables or columns
   * apart.
   */
  CalciteCatalogReader reader() {
    return reader(exactCase);
  }

  /** Finds every table in the FROM clauses of a query, or throws with the nearest name. */
  void registerTablesOf(SqlNode query) {
    Set<String> commonTables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    commonTables.addAll(root.getTableNames());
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
        .forEach(this::resolve);
  }

  /** Adds a table that no schema has, and returns a name for it that is not taken. */
  List<String> define(String name, Relation rows) {
    String free = root.getTableNames().contains(name) ? name + root.getTableNames().size() : name;
    root.add(free, new RelationTable(() -> rows));
    noteCase(Lists.transform(rows.columns(), Column::name));
    return List.of(free);
  }

  private RelOptTable register(List<String> name) {
    if (registered.add(name)) {
      catalog.register(name, root.plus());
    }
    return requireNonNull(reader(true).getTable(name));
  }

  private void resolve(SqlIdentifier table) {
    // In its exact spelling, so that ODBC.orders and odbc.ORDERS are one table.
    List<String> name =
        catalog.find(Stream.concat(prefix.stream(), table.names.stream()).toList()).name();
    table.setNames(name, null);
    noteCase(register(name).getRowType().getFieldNames());

    exactCase |= registered.stream().anyMatch(other -> differsInCaseOnly(name, other));
  }

  private void noteCase(List<String> columns) {
    exactCase |=
        ImmutableSortedSet.copyOf(String.CASE_INSENSITIVE_ORDER, columns).size() < columns.size();
  }

  private static boolean differsInCaseOnly(List<String> name, List<String> other) {
    for (int part = 0; part < Math.min(name.size(), other.size()); part++) {
      if (!name.get(part).equals(other.get(part))) {
        return name.get(part).equalsIgnoreCase(other.get(part));
      }
    }
    return false;
  }

  private CalciteCatalogReader reader(boolean caseSensitive) {
    return new CalciteCatalogReader(
        root,
        List.of(),
        types,
        CalciteConnectionConfig.DEFAULT.set(
            CalciteConnectionProperty.CASE_SENSITIVE, String.valueOf(caseSensitive)));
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
