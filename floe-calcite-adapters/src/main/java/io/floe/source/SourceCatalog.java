package io.floe.source;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Lists a source's schemas, tables, columns and keys. Every call asks the database anew, and takes
 * exact names.
 */
public interface SourceCatalog {
  /** The schema, or database, whose tables need no prefix. */
  String defaultSchema();

  List<String> schemas();

  List<TableEntry> tables(String schema);

  /** In the table's own order. */
  List<SourceColumn> columns(String schema, String table);

  /** The columns of a query in the database's own dialect, whose rows are not read. */
  List<SourceColumn> columnsOf(String query);

  /** In the key's order, and empty if there is none. */
  List<String> primaryKey(String schema, String table);

  /**
   * Describes many tables in a few queries. Absent where the database is asked for each by itself.
   */
  default Optional<Map<String, TableDescription>> describe(String schema, List<String> tables) {
    return Optional.empty();
  }

  /**
   * The column that leads an index of a base table of at least that many bytes, if several readers
   * can share a snapshot of it.
   */
  default Optional<String> keyOfLargeTable(String schema, String table, long leastBytes) {
    return Optional.empty();
  }

  /** Those whose parents are in the same schema. */
  default List<ChildTable> children(String schema) {
    return List.of();
  }

  /** The line end closes a comment that the source's dialect alone knows. */
  static String subquery(String query) {
    return "(" + query + "\n)";
  }

  /** A query's columns can only be selected by name if each has its own. */
  static void checkDistinct(List<String> names) {
    if (Set.copyOf(names).size() < names.size()) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "The query gives two columns the same name: " + String.join(", ", names),
          "List its columns, and give each a name of its own with AS");
    }
  }
}
