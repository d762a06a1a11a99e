package io.floe.source.odbc;

import com.google.common.collect.Lists;
import io.floe.batch.Execution;
import io.floe.source.CatalogQueries;
import io.floe.source.Dialect;
import io.floe.source.Source;
import io.floe.source.SourceQuery;
import io.floe.source.driver.DescribedColumn;
import io.floe.source.driver.DriverMetadata;
import io.floe.source.odbc.OdbcRequest.CatalogFunction;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists a source's tables, keys and columns through ODBC's catalog functions. */
record OdbcMetadata(Source source, OdbcDriver driver, Execution execution)
    implements DriverMetadata {
  @Override
  public List<List<String>> of(SourceQuery query) {
    return CatalogQueries.drain(source.read(query, Map.of(), execution));
  }

  @Override
  public Dialect dialect() {
    return source.dialect();
  }

  @Override
  public List<String> catalogs() {
    return Lists.transform(list(CatalogFunction.TABLES, "%", "", "", 1), row -> row.get(0));
  }

  @Override
  public List<String> schemas() {
    return Lists.transform(list(CatalogFunction.TABLES, "", "%", "", 2), row -> row.get(1));
  }

  @Override
  public List<List<String>> tables(@Nullable String catalog, @Nullable String schema) {
    return list(CatalogFunction.TABLES, catalog, schema, "%", 5);
  }

  @Override
  public List<List<String>> primaryKeys(
      @Nullable String catalog, @Nullable String schema, String table) {
    return list(CatalogFunction.PRIMARY_KEYS, catalog, schema, table, 5);
  }

  @Override
  public List<List<String>> columns(
      @Nullable String catalog, @Nullable String schema, String table) {
    return list(CatalogFunction.COLUMNS, catalog, schema, table, 9);
  }

  @Override
  public List<List<String>> uniqueIndexes(
      @Nullable String catalog, @Nullable String schema, String table) {
    return list(CatalogFunction.STATISTICS, catalog, schema, table, 9);
  }

  @Override
  public List<DescribedColumn> describe(String query) {
    return driver.describe(query, execution);
  }

  private List<List<String>> list(
      CatalogFunction function,
      @Nullable String catalog,
      @Nullable String schema,
      String table,
      int columns) {
    return CatalogQueries.drain(
        driver.read(new OdbcRequest.Listing(function, catalog, schema, table, columns), execution));
  }
}
