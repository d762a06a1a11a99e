package io.floe.sql.catalog;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.source.ColumnDeclaration;
import io.floe.source.TableEntry;
import io.floe.sql.relation.Relation;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One schema of the virtual database, as one statement or metadata call sees it. */
public interface Namespace {
  /** For messages. */
  String label();

  List<TableEntry> tables();

  /** Takes a table's exact name. */
  Relation relation(String table);

  /** The table as ClickHouse's FINAL shows it. Absent in any other database. */
  default Optional<Relation> merged(String table) {
    return Optional.empty();
  }

  /** In the key's order, and empty if there is none. */
  default List<String> primaryKey(String table) {
    return List.of();
  }

  /** By column, where a database has declared them. */
  default Map<String, ColumnDeclaration> declarations(String table) {
    return Map.of();
  }

  /** Another schema or database of the same connection. */
  default Optional<SourceNamespace> sibling(String name) {
    return Optional.empty();
  }

  /** The table's exact name. */
  default Optional<String> find(String table) {
    return Spelling.resolve(table, tableNames());
  }

  default String require(String table) {
    return find(table).orElseThrow(() -> notFound(table));
  }

  private FloeException notFound(String table) {
    return new FloeException(
        ErrorCode.TABLE_NOT_FOUND,
        "There is no table or view " + table + " in " + label(),
        tables().isEmpty()
            ? "It shows no tables at all: check its name, and the user's grants"
            : Spelling.suggest(table, tableNames()));
  }

  private List<String> tableNames() {
    return tables().stream().map(TableEntry::name).sorted().toList();
  }
}
