package io.floe.source;

import java.util.List;
import java.util.function.Function;

/** The queries with which one kind of database describes itself. Every column is text. */
public interface SourceCatalog {
  /** One row with one name. */
  SourceQuery defaultSchema();

  /** A name in each row. */
  SourceQuery schemas();

  /** A name, and "view" or "table". */
  SourceQuery tables(String schema);

  /** Rows for {@link #column}. The function runs a catalog query. */
  List<List<String>> columns(
      String schema, String table, Function<SourceQuery, List<List<String>>> ask);

  SourceColumn column(List<String> catalogRow);

  /** Rows for {@link #column}, of a subquery in parentheses. The function runs a catalog query. */
  List<List<String>> columnsOf(String subquery, Function<SourceQuery, List<List<String>>> ask);
}
