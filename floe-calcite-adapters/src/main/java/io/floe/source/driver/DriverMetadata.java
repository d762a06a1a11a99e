package io.floe.source.driver;

import io.floe.source.CatalogQueries;
import io.floe.source.Dialect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The metadata calls that ODBC and JDBC have in common. */
public interface DriverMetadata extends CatalogQueries {
  Dialect dialect();

  List<String> catalogs();

  List<String> schemas();

  /**
   * Rows of catalog, schema, name, type and comment. The arguments are patterns, and null is any.
   */
  List<List<String>> tables(@Nullable String catalog, @Nullable String schema);

  /** Rows of catalog, schema, table, column and its place in the key. */
  List<List<String>> primaryKeys(@Nullable String catalog, @Nullable String schema, String table);

  /**
   * Rows whose third is the table, fourth the column, fifth to seventh its type's code, name and
   * size, and ninth its scale.
   */
  List<List<String>> columns(@Nullable String catalog, @Nullable String schema, String table);

  /**
   * Rows whose third is the table, sixth a unique index, eighth a column's place in it and ninth
   * that column.
   */
  List<List<String>> uniqueIndexes(@Nullable String catalog, @Nullable String schema, String table);

  /**
   * A query's columns. It runs only if its driver cannot tell them otherwise, and it {@link
   * SqlText#onlyReads}.
   */
  List<DescribedColumn> describe(String query);
}
