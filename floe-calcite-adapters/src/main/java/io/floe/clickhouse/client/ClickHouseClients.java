package io.floe.clickhouse.client;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.DataStreamWriter;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import com.clickhouse.jdbc.ConnectionImpl;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.error.FloeException;
import io.floe.source.driver.QueryCanceller;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Owns the two HTTP clients of one URL, which it opens on first use, and sends a request once. */
final class ClickHouseClients implements AutoCloseable {
  private final ClickHouseConnector connector;
  private volatile @Nullable Clients clients;

  /** The first sends batches, and the second statements. */
  private record Clients(String url, ConnectionImpl batches, SqlClient statements)
      implements AutoCloseable {
    @Override
    public void close() throws SQLException {
      try (batches) {
        statements.close();
      }
    }
  }

  ClickHouseClients(ClickHouseConnector connector) {
    this.connector = connector;
  }

  /** The last argument may take more out of the server's message. */
  List<List<String>> send(
      String sql,
      Map<String, String> parameters,
      Optional<SqlClient.ExternalTable> table,
      Cancellation cancellation,
      UnaryOperator<String> censor) {
    cancellation.check();
    try {
      return clients(cancellation).statements.send(sql, parameters, table, cancellation);
    } catch (IOException | RuntimeException e) {
      throw connector.errors().of(e, censor);
    }
  }

  /** The target is a table's name and its columns. */
  boolean insert(
      String target,
      DataStreamWriter batch,
      Map<String, String> settings,
      Cancellation cancellation) {
    cancellation.check();
    String id = QueryIds.next();
    InsertSettings request = new InsertSettings().setQueryId(id);
    settings.forEach(request::serverSetting);
    Client client = batchClient(cancellation);
    // The cancel is repeated, since it does nothing before the request has started.
    return new QueryCanceller(cancellation, () -> client.cancelTransportRequest(id), () -> {})
        .during(
            () -> {
              try {
                client
                    .insert(target, onlyOnce(batch), ClickHouseFormat.ArrowStream, request)
                    .get()
                    .close();
                return true;
              } catch (Exception e) {
                FloeException failure = connector.errors().of(e, ClickHouseErrors::withoutValues);
                // Not each time, or a balancer that takes two servers in turn would give the right
                // one to that request alone.
                if (failure.fault().number() == ServerPin.SESSION_NOT_FOUND
                    && ThreadLocalRandom.current().nextBoolean()) {
                  closeLastConnection(client);
                }
                throw failure;
              }
            });
  }

  @Override
  public synchronized void close() {
    connector.close();
    Clients open = clients;
    clients = null;
    if (open != null) {
      try {
        open.close();
      } catch (SQLException e) {
        throw connector.explain(e);
      }
    }
  }

  /**
   * After a 429 or 503 the client sends a request again, whatever its settings. That one gets no
   * rows.
   */
  private static DataStreamWriter onlyOnce(DataStreamWriter batch) {
    AtomicBoolean written = new AtomicBoolean();
    return out -> {
      if (written.getAndSet(true)) {
        throw new IOException("HTTP status 429 or 503");
      }
      batch.onOutput(out);
    };
  }

  /**
   * A balancer may keep it on the wrong server. The pool hands out the connection that was used
   * last.
   */
  private void closeLastConnection(Client client) {
    try {
      client.queryAll(
          "SELECT 1",
          new QuerySettings().setQueryId(QueryIds.next()).httpHeader("Connection", "close"));
    } catch (RuntimeException e) {
      throw connector.errors().ofConnect(e);
    }
  }

  private Client batchClient(Cancellation cancellation) {
    try {
      return clients(cancellation).batches.getClient();
    } catch (SQLException e) {
      throw connector.explain(e);
    }
  }

  /**
   * It holds no lock while it waits for the server, so that a close or a cancel never waits with
   * it.
   */
  private Clients clients(Cancellation cancellation) {
    Clients open = clients;
    if (open != null && open.url.equals(connector.url())) {
      return open;
    }
    try (Cleanup opening = new Cleanup()) {
      Clients fresh =
          new Clients(
              connector.url(),
              opening.own(connector.connect(cancellation)),
              opening.own(new SqlClient(connector.config(), connector::trust)));
      synchronized (this) {
        connector.checkOpen();
        Clients known = clients;
        if (known != null && known.url.equals(fresh.url)) {
          return known;
        }
        clients = fresh;
        opening.handOver();
        // The host has a new address.
        if (known != null) {
          opening.own(known);
        }
        return fresh;
      }
    }
  }
}
