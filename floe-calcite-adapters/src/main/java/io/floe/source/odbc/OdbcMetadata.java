package io.floe.source.odbc;

import com.google.common.collect.Lists;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.source.CatalogQueries;
import io.floe.source.SourceQuery;
import io.floe.source.driver.ConnectionProvider;
import io.floe.source.driver.DescribedColumn;
import io.floe.source.driver.DriverMetadata;
import io.floe.source.driver.DriverThread;
import io.floe.source.driver.QueryCanceller;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists a source's tables, keys and columns through ODBC's catalog functions. */
record OdbcMetadata(
    OdbcSource source, ConnectionProvider<OdbcConnection> provider, Execution execution)
    implements DriverMetadata {
  @Override
  public List<List<String>> of(SourceQuery query) {
    return CatalogQueries.drain(source.read(query, Map.of(), execution));
  }

  @Override
  public List<String> catalogs() {
    return Lists.transform(list(statement -> statement.tables("%", "", ""), 1), row -> row.get(0));
  }

  @Override
  public List<String> schemas() {
    return Lists.transform(list(statement -> statement.tables("", "%", ""), 2), row -> row.get(1));
  }

  @Override
  public List<List<String>> tables(@Nullable String catalog, @Nullable String schema) {
    return list(statement -> statement.tables(catalog, schema, "%"), 5);
  }

  @Override
  public List<List<String>> primaryKeys(
      @Nullable String catalog, @Nullable String schema, String table) {
    return list(statement -> statement.primaryKeys(catalog, schema, table), 5);
  }

  @Override
  public List<DescribedColumn> describe(String query) {
    return DriverThread.ask(execution, () -> columnsOf(query));
  }

  private List<DescribedColumn> columnsOf(String query) {
    try (Cleanup owner = new Cleanup();
        OdbcStatement statement = provider.lend(owner, true, execution).newStatement()) {
      return new QueryCanceller(execution.cancellation(), statement::cancel, () -> {})
          .during(() -> ResultColumns.of(statement, query));
    }
  }

  /** The first columns of the result of one of ODBC's catalog functions. */
  private List<List<String>> list(Consumer<OdbcStatement> function, int columns) {
    return CatalogQueries.drain(source.start(SourceQuery.ofText("", columns), function, execution));
  }
}
