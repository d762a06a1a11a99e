package io.floe.clickhouse.read;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ClickHouseConnector;
import io.floe.clickhouse.client.ClickHouseDialect;
import io.floe.source.CatalogQueries;
import io.floe.source.Dialect;
import io.floe.source.Source;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.driver.IdleConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Runs a user's queries on a ClickHouse connection. */
public final class ClickHouseSource implements Source {
  private final ClickHouseConnector connector;
  private final IdleConnection<Connection> idle = new IdleConnection<>(ClickHouseSource::discard);

  public ClickHouseSource(ClickHouseConnector connector) {
    this.connector = connector;
  }

  @Override
  public String family() {
    return "clickhouse";
  }

  @Override
  public Dialect dialect() {
    return new ClickHouseDialect();
  }

  @Override
  public String product(Execution execution) {
    return "ClickHouse "
        + CatalogQueries.drain(read(SourceQuery.ofText("SELECT version()", 1), Map.of(), execution))
            .get(0)
            .get(0);
  }

  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
    // Up to its first row, a query can be sent again without its reader noticing.
    return connector
        .retries()
        .reconnecting(
            execution.cancellation(),
            () -> {
              ClickHouseStream stream =
                  new ClickHouseStream(
                      connector,
                      idle.take().orElseGet(() -> connector.connect(execution.cancellation())),
                      idle,
                      query.formats(),
                      execution);
              stream.execute(query.sql(), ClickHouseJson.settingsFor(query.sql(), settings));
              return stream;
            });
  }

  @Override
  public void close() {
    idle.close();
  }

  @Override
  public void refresh() {
    idle.take().ifPresent(ClickHouseSource::discard);
  }

  /**
   * Nobody has seen a catalog query's first rows, so it can be sent again whenever it breaks off.
   */
  @Override
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return new ClickHouseCatalog(
        query ->
            connector
                .retries()
                .reconnecting(
                    execution.cancellation(),
                    () -> CatalogQueries.drain(read(query, settings, execution))));
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LoggerFactory.getLogger(ClickHouseSource.class)
          .debug("A discarded connection failed to close with {}", e.getSQLState());
    }
  }
}
