package io.floe.source.jdbc;

import static com.google.common.base.Strings.nullToEmpty;
import static io.floe.source.jdbc.JdbcConnection.optional;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.source.CatalogQueries;
import io.floe.source.Dialect;
import io.floe.source.Source;
import io.floe.source.SourceQuery;
import io.floe.source.driver.ConnectionProvider;
import io.floe.source.driver.DescribedColumn;
import io.floe.source.driver.DriverMetadata;
import io.floe.source.driver.DriverThread;
import io.floe.source.driver.Product;
import io.floe.source.driver.QueryCanceller;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists a source's tables, keys and columns through JDBC's metadata. */
record JdbcMetadata(Source source, ConnectionProvider<JdbcConnection> provider, Execution execution)
    implements DriverMetadata {

  @FunctionalInterface
  private interface Listing {
    ResultSet of(DatabaseMetaData metadata) throws SQLException;
  }

  static Product productOf(Connection connection) throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    return new Product(
        optional(metadata::getDatabaseProductName, ""),
        optional(metadata::getDatabaseProductVersion, ""),
        optional(metadata::getIdentifierQuoteString, "\""),
        optional(connection::getCatalog, ""),
        optional(connection::getSchema, ""),
        optional(metadata::supportsSchemasInDataManipulation, false),
        optional(metadata::supportsCatalogsInDataManipulation, false));
  }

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
    return Lists.transform(list(DatabaseMetaData::getCatalogs, 1), row -> row.get(0));
  }

  @Override
  public List<String> schemas() {
    return Lists.transform(list(DatabaseMetaData::getSchemas, 1), row -> row.get(0));
  }

  @Override
  public List<List<String>> tables(@Nullable String catalog, @Nullable String schema) {
    return list(metadata -> metadata.getTables(orCurrent(catalog, metadata), schema, "%", null), 5);
  }

  @Override
  public List<List<String>> primaryKeys(
      @Nullable String catalog, @Nullable String schema, String table) {
    return list(
        metadata -> metadata.getPrimaryKeys(orCurrent(catalog, metadata), schema, table), 5);
  }

  @Override
  public List<List<String>> columns(
      @Nullable String catalog, @Nullable String schema, String table) {
    return list(
        metadata -> metadata.getColumns(orCurrent(catalog, metadata), schema, table, "%"), 9);
  }

  @Override
  public List<List<String>> uniqueIndexes(
      @Nullable String catalog, @Nullable String schema, String table) {
    return list(
        metadata -> metadata.getIndexInfo(orCurrent(catalog, metadata), schema, table, true, true),
        9);
  }

  @Override
  public List<DescribedColumn> describe(String query) {
    return ask(connection -> JdbcColumns.of(connection, query));
  }

  private static @Nullable String orCurrent(@Nullable String catalog, DatabaseMetaData metadata) {
    return catalog != null
        ? catalog
        : Strings.emptyToNull(optional(() -> metadata.getConnection().getCatalog(), ""));
  }

  /** The first columns of a listing. */
  private List<List<String>> list(Listing listing, int columns) {
    return ask(
        connection -> {
          List<List<String>> rows = new ArrayList<>();
          try (ResultSet results = listing.of(connection.getMetaData())) {
            while (results.next()) {
              List<String> row = new ArrayList<>();
              while (row.size() < columns) {
                row.add(nullToEmpty(results.getString(row.size() + 1)));
              }
              rows.add(row);
            }
          }
          return rows;
        });
  }

  private <T> T ask(JdbcConnection.Call<T> question) {
    return DriverThread.ask(
        execution,
        () -> {
          try (Cleanup owner = new Cleanup()) {
            JdbcConnection connection = provider.lend(owner, true, execution);
            return new QueryCanceller(execution.cancellation(), connection::abort, () -> {})
                .during(() -> connection.call(question));
          }
        });
  }
}
