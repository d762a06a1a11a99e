package io.floe.source.driver;

import io.floe.source.CatalogQueries;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The metadata calls that ODBC and JDBC have in common. */
public interface DriverMetadata extends CatalogQueries {
  List<String> catalogs();

  List<String> schemas();

  /**
   * Rows of catalog, schema, name, type and comment. The arguments are patterns, and null is any.
   */
  List<List<String>> tables(@Nullable String catalog, @Nullable String schema);

  /** Rows of catalog, schema, table, column and its place in the key. */
  List<List<String>> primaryKeys(@Nullable String catalog, @Nullable String schema, String table);

  /** A query's columns, without running it. */
  List<DescribedColumn> describe(String query);
}
