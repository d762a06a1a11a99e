package io.floe.clickhouse.client;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.DataStreamWriter;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.data.ClickHouseFormat;
import com.clickhouse.jdbc.ConnectionImpl;
import com.google.common.base.Stopwatch;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.config.ConnectionConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.driver.QueryCanceller;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Sends the driver's own statements and a load's batches to one ClickHouse connection. It connects
 * on first use. A user's SELECT goes through {@code ClickHouseSource} instead.
 */
public final class ClickHouseServer implements AutoCloseable {

  /** With these it refuses a request before acting on it: names, structure, grants and quotas. */
  private static final Set<Integer> REFUSED_AT_THE_START =
      Set.of(16, 36, 48, 60, 81, 115, 122, 164, 201, 202, 497, 516);

  private final ConnectionConfig.ClickHouse config;
  private final ClickHouseConnector connector;
  private final ServerSettings settings = new ServerSettings(this);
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

  public ClickHouseServer(ConnectionConfig.ClickHouse config, ClickHouseConnector connector) {
    this.config = config;
    this.connector = connector;
  }

  public ConnectionConfig.ClickHouse config() {
    return config;
  }

  public ServerSettings settings() {
    return settings;
  }

  /**
   * Runs a user's statement once, under the user's settings. Any rows of its answer are dropped.
   */
  public void execute(String sql, Map<String, String> given, Cancellation cancellation) {
    Map<String, String> parameters = new HashMap<>(given);
    parameters.put(SqlClient.FORMAT, "Null");
    try {
      attended(sql, connector.unlogged(parameters), cancellation);
    } catch (FloeException e) {
      throw e.code() == ErrorCode.CONNECTION_LOST
          ? new FloeException(
              ErrorCode.OUTCOME_UNKNOWN,
              "The statement may or may not have run. " + e.problem(),
              "Look at its effect, or at system.query_log, before you run it again")
          : e;
    }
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

  /** Whether a request that failed so has certainly done nothing. */
  public static boolean didNothing(FloeException failure) {
    return failure.code() == ErrorCode.CONNECTION_FAILED
        || failure.code() == ErrorCode.TLS_FAILED
        || REFUSED_AT_THE_START.contains(failure.fault().number());
  }

  public static String newQueryId() {
    return "floe-" + UUID.randomUUID();
  }

  public <T> T retrying(Cancellation cancellation, Supplier<T> step) {
    return connector.retries().patiently(cancellation, step);
  }

  /**
   * Runs a statement of the driver's own that can be repeated, with none of the user's settings.
   * Values come as text.
   */
  public List<List<String>> query(String sql, Cancellation cancellation) {
    return retrying(cancellation, () -> once(sql, newQueryId(), cancellation));
  }

  /** As {@link #query}, over a table that is sent along. */
  public List<List<String>> query(
      String sql, SqlClient.ExternalTable table, Cancellation cancellation) {
    return retrying(
        cancellation,
        () ->
            request(
                sql,
                Map.of("query_id", newQueryId()),
                Optional.of(table),
                cancellation,
                ClickHouseErrors::withoutValues));
  }

  /** The one row of a query. */
  public List<String> row(String sql, Cancellation cancellation) {
    return query(sql, cancellation).get(0);
  }

  /** As {@link #query}, also after a cancel, and soon giving up. */
  public List<List<String>> tidy(String sql) {
    return connector.retries().briefly(() -> once(sql));
  }

  /** As {@link #query}, for what the user may lack the grant for, or the server the feature. */
  public Optional<List<List<String>>> queryIfAllowed(String sql, Cancellation cancellation) {
    try {
      return Optional.of(query(sql, cancellation));
    } catch (FloeException e) {
      if (e.code() != ErrorCode.CLICKHOUSE_FAILED) {
        throw e;
      }
      return Optional.empty();
    }
  }

  public List<List<String>> once(String sql, String queryId, Cancellation cancellation) {
    return request(
        sql, Map.of("query_id", queryId), Optional.empty(), cancellation, UnaryOperator.identity());
  }

  /** Never cancelled. */
  public List<List<String>> once(String sql) {
    return once(sql, newQueryId(), new Cancellation());
  }

  /** Under those settings, and never cancelled. */
  public List<List<String>> once(String sql, Map<String, String> pinned) {
    return request(sql, pinned, Optional.empty(), new Cancellation(), UnaryOperator.identity());
  }

  /**
   * Has the server take a setting, and throws if it does not. A secret stays out of the statement,
   * which is logged.
   */
  void trySetting(String name, boolean isKnown, String value, Cancellation cancellation) {
    boolean isSecret = connector.holdsASecret(value);
    if (isSecret && name.equals("log_comment")) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "The setting clickhouse.log_comment holds a secret, which ClickHouse would write to its query log",
          "Take the secret out of it");
    }
    if (isSecret && isKnown) {
      retrying(
          cancellation,
          () ->
              request(
                  "SELECT 1",
                  connector.unlogged(Map.of(name, value)),
                  Optional.empty(),
                  cancellation,
                  UnaryOperator.identity()));
    } else {
      query(
          "SELECT 1 SETTINGS %s = %s".formatted(Sql.name(name), isSecret ? "''" : Sql.text(value)),
          cancellation);
    }
  }

  /**
   * Runs a statement over many rows, once. Its progress keeps the timeout away, and it is stopped
   * if its answer is given up.
   */
  public List<List<String>> work(
      String sql, Map<String, String> pinned, Cancellation cancellation) {
    return attended(sql, settings.thoseKnown(pinned, cancellation), cancellation);
  }

  private List<List<String>> attended(
      String sql, Map<String, String> given, Cancellation cancellation) {
    String queryId = newQueryId();
    Map<String, String> parameters = new HashMap<>(given);
    parameters.put("query_id", queryId);
    parameters.put("send_progress_in_http_headers", "1");
    parameters.put(
        "http_headers_progress_interval_ms",
        String.valueOf(config.transport().timeout().toMillis() / 3));
    try {
      return request(
          sql, parameters, Optional.empty(), cancellation, ClickHouseErrors::withoutValues);
    } catch (FloeException e) {
      if (e.fault().number() == 0) {
        ClickHouseConnector.tryToKill(
            cancellation,
            () -> once("KILL QUERY WHERE query_id = " + Sql.text(queryId) + " ASYNC"));
      }
      throw e;
    }
  }

  /**
   * Sends one batch, once, as an Arrow stream. Its columns are as {@link SentColumns#insert} gives
   * them.
   */
  public void insert(
      TableName table,
      String columns,
      DataStreamWriter batch,
      Map<String, String> batchSettings,
      Cancellation cancellation) {
    cancellation.check();
    String id = newQueryId();
    InsertSettings request = new InsertSettings().setQueryId(id);
    connector.unlogged(batchSettings).forEach(request::serverSetting);
    String target = table.sql() + " " + columns;
    Client client = batchClient(cancellation);
    // The cancel is repeated, since it does nothing before the request has started.
    new QueryCanceller(cancellation, () -> client.cancelTransportRequest(id), () -> {})
        .during(
            () -> {
              try {
                client
                    .insert(target, onlyOnce(batch), ClickHouseFormat.ArrowStream, request)
                    .get()
                    .close();
                return true;
              } catch (Exception e) {
                throw connector.errors().of(e, ClickHouseErrors::withoutValues);
              }
            });
  }

  /** Whether the server has been up since before that moment. */
  public boolean hasRunSince(Stopwatch moment) {
    long uptime = Long.parseLong(row("SELECT uptime()", new Cancellation()).get(0));
    return uptime > moment.elapsed().toSeconds() + 1;
  }

  private List<List<String>> request(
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
              opening.own(new SqlClient(config, connector::trust)));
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
