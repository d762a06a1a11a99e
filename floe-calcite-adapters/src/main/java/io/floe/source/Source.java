package io.floe.source;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.type.Column;
import java.util.Map;
import java.util.Optional;

/** A database to read. It connects on first use, and may be used by several threads. */
public interface Source extends AutoCloseable {
  Dialect dialect();

  /** As {@link io.floe.source.driver.Vendor#family}. */
  String family();

  /** Takes the column's type in the database's own words. */
  default Optional<TypeHint> hint(Column column, String declared) {
    return Optional.empty();
  }

  /** Logs in afresh, and says what answered. */
  String product(Execution execution);

  /** Its queries carry those ClickHouse settings, which may decide the types of a user's query. */
  SourceCatalog catalog(Map<String, String> settings, Execution execution);

  /**
   * Starts a query, which may block until its first rows are ready.
   *
   * @param settings ClickHouse's, which other databases have no part in
   */
  BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution);

  /** Forgets what it knows of the database, and closes its idle connection. */
  void refresh();

  @Override
  void close();
}
