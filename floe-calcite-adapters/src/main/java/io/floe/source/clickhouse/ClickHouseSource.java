package io.floe.source.clickhouse;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.source.CatalogRows;
import io.floe.source.Dialect;
import io.floe.source.Source;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.Spare;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** ClickHouse as a source. */
public final class ClickHouseSource implements Source {
  private final ClickHouseProfile profile;
  private final Spare<Connection> spare = new Spare<>(ClickHouseSource::discard);

  public ClickHouseSource(ClickHouseProfile profile) {
    this.profile = profile;
  }

  @Override
  public Dialect dialect() {
    return profile.dialect();
  }

  @Override
  public String product(Execution execution) {
    return "ClickHouse "
        + CatalogRows.drain(read(SourceQuery.ofText("SELECT version()", 1), Map.of(), execution))
            .get(0)
            .get(0);
  }

  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
    // Up to its first row, a query can be sent again without its reader noticing.
    return profile.reconnecting(
        execution.cancellation(),
        () -> {
          ClickHouseStream stream =
              new ClickHouseStream(
                  profile,
                  spare.take().orElseGet(profile::connect),
                  spare,
                  query.wires(),
                  execution);
          stream.execute(query.sql(), settings);
          return stream;
        });
  }

  @Override
  public void close() {
    spare.close();
  }

  @Override
  public void refresh() {
    spare.take().ifPresent(ClickHouseSource::discard);
  }

  /**
   * Nobody has seen a catalog query's first rows, so it can be sent again whenever it breaks off.
   */
  @Override
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return profile.catalog(
        query ->
            profile.reconnecting(
                execution.cancellation(),
                () -> CatalogRows.drain(read(query, settings, execution))));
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
