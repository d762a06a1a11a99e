package io.floe.source;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import java.util.List;
import java.util.Map;

/** A database to read. It connects on first use, and may be used by several threads. */
public interface Source extends AutoCloseable {
  Dialect dialect();

  /** The schema, or ClickHouse database, whose tables need no prefix. */
  String defaultSchema(Execution execution);

  List<String> schemas(Execution execution);

  List<TableEntry> tables(String schema, Execution execution);

  /** In the table's own order. */
  List<SourceColumn> columns(String schema, String table, Execution execution);

  /** The columns of a subquery in parentheses, which is not run. */
  List<SourceColumn> columnsOf(String subquery, Execution execution);

  /**
   * Starts a query, which may block until its first rows are ready.
   *
   * @param settings ClickHouse's, which other databases have no part in
   */
  BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution);

  @Override
  void close();
}
