package io.floe.source;

import java.util.List;

/** The queries with which one kind of database describes itself. Every column is text. */
public interface SourceCatalog {
  /** One row with one name. */
  SourceQuery defaultSchema();

  /** A name in each row. */
  SourceQuery schemas();

  /** A name, and "view" or "table". */
  SourceQuery tables(String schema);

  /** Rows for {@link #column}. */
  SourceQuery columns(String schema, String table);

  SourceColumn column(List<String> catalogRow);
}
