package io.floe.source.jdbc;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.source.CatalogQueries;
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
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Types;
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
        metadata.getDatabaseProductName(),
        nullToEmpty(metadata.getDatabaseProductVersion()),
        nullToEmpty(metadata.getIdentifierQuoteString()),
        nullToEmpty(connection.getCatalog()),
        schemaOf(connection),
        metadata.supportsSchemasInDataManipulation(),
        metadata.supportsCatalogsInDataManipulation());
  }

  @Override
  public List<List<String>> of(SourceQuery query) {
    return CatalogQueries.drain(source.read(query, Map.of(), execution));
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
    return list(
        metadata ->
            metadata.getTables(
                catalog == null ? metadata.getConnection().getCatalog() : catalog,
                schema,
                "%",
                null),
        5);
  }

  @Override
  public List<List<String>> primaryKeys(
      @Nullable String catalog, @Nullable String schema, String table) {
    return list(metadata -> metadata.getPrimaryKeys(catalog, schema, table), 5);
  }

  @Override
  public List<DescribedColumn> describe(String query) {
    return ask(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(query)) {
            ResultSetMetaData columns = statement.getMetaData();
            // JDBC lets a driver know the columns only once the query has run.
            if (columns == null) {
              statement.setMaxRows(1);
              columns = statement.executeQuery().getMetaData();
            }
            List<DescribedColumn> described = new ArrayList<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
              described.add(describe(columns, column));
            }
            return described;
          }
        });
  }

  private static DescribedColumn describe(ResultSetMetaData columns, int column)
      throws SQLException {
    String typeName =
        Ascii.toLowerCase(nullToEmpty(columns.getColumnTypeName(column))).replace(" unsigned", "");
    // The two standards share their older codes.
    int type =
        switch (columns.getColumnType(column)) {
          case Types.BOOLEAN -> Types.BIT;
          case Types.BIT -> columns.getPrecision(column) > 1 ? Types.OTHER : Types.BIT;
          case Types.NCHAR -> Types.CHAR;
          case Types.BLOB -> Types.LONGVARBINARY;

          case Types.TIMESTAMP_WITH_TIMEZONE -> Types.TIMESTAMP;
          default -> columns.getColumnType(column);
        };
    return new DescribedColumn(
        columns.getColumnLabel(column),
        type,
        typeName,
        columns.getPrecision(column),
        columns.getScale(column),
        !columns.isSigned(column));
  }

  private static String schemaOf(Connection connection) throws SQLException {
    try {
      return nullToEmpty(connection.getSchema());
    } catch (SQLFeatureNotSupportedException | AbstractMethodError older) {
      return "";
    }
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
