package io.floe.clickhouse.client;

import com.clickhouse.client.api.DataStreamWriter;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.config.ConnectionConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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
      Set.of(16, 36, 48, 60, 62, 81, 115, 122, 164, 201, 202, 344, 452, 497, 516);

  /** Below the minute after which many balancers close a silent connection. */
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(15);

  private final ConnectionConfig.ClickHouse config;
  private final ClickHouseConnector connector;
  private final ClickHouseClients clients;
  private final ServerFeatures features;
  private final ServerSettings settings;
  private final List<ClickHouseServer> nodes;
  private final @Nullable ServerPin pin;
  private final Map<String, String> everyRequest;

  /** It owns the connector. */
  public ClickHouseServer(ClickHouseConnector connector) {
    this.config = connector.config();
    this.connector = connector;
    this.clients = new ClickHouseClients(connector);
    this.pin = null;
    this.everyRequest = Map.of();
    this.nodes =
        config.nodes().stream()
            .map(
                url ->
                    new ClickHouseServer(
                        new ClickHouseConnector(config.at(url), connector.errors().redactor())))
            .toList();
    this.features = new ServerFeatures(this);
    this.settings = new ServerSettings(this, connector);
  }

  /** Another way to the same URL, which shares all that is open or known. */
  private ClickHouseServer(
      ClickHouseServer owner, @Nullable ServerPin pin, Map<String, String> everyRequest) {
    this.config = owner.config;
    this.connector = owner.connector;
    this.clients = owner.clients;
    this.features = owner.features;
    this.settings = owner.settings;
    this.nodes = owner.nodes;
    this.pin = pin;
    this.everyRequest = everyRequest;
  }

  public ConnectionConfig.ClickHouse config() {
    return config;
  }

  public ServerFeatures features() {
    return features;
  }

  public ServerSettings settings() {
    return settings;
  }

  /** The servers of the connection's {@code nodes}. */
  public List<ClickHouseServer> nodes() {
    return nodes;
  }

  /** Forgets all that it has learnt of its servers. */
  public void refresh() {
    features.forget();
    settings.forget();
    nodes.forEach(ClickHouseServer::refresh);
  }

  /** Where a balancer leads to several servers, the one that answers next. */
  public ClickHouseServer oneServer(Cancellation cancellation) {
    return pin == null && features.servers(cancellation).size() > 1
        ? pinnedTo(row("SELECT " + ServerPin.SERVER_ID, cancellation).get(0))
        : this;
  }

  /** For a table that is the same on all of them. */
  public ClickHouseServer anyServer() {
    return new ClickHouseServer(this, null, everyRequest);
  }

  /** The same, with reads that see all that any of them has confirmed. */
  public ClickHouseServer anyServerInSequence() {
    return new ClickHouseServer(this, null, Map.of("select_sequential_consistency", "1"));
  }

  /** Each server that has been seen to answer the URL, unless it is pinned to one. */
  public List<ClickHouseServer> everyServer(Cancellation cancellation) {
    List<String> servers = features.servers(cancellation);
    return pin == null && servers.size() > 1
        ? Lists.transform(servers, this::pinnedTo)
        : List.of(this);
  }

  /** Whether it is one of several servers that answer the URL. */
  public boolean isPinned() {
    return pin != null;
  }

  public ServerAddress address(Cancellation cancellation) {
    return new ServerAddress(
        config.url().toString(),
        pin == null ? features.servers(cancellation).get(0) : pin.server(),
        pin != null);
  }

  ClickHouseServer pinnedTo(String server) {
    return new ClickHouseServer(this, new ServerPin(config, clients, server), everyRequest);
  }

  /**
   * Runs a user's statement once, under the user's settings. Any rows of its answer are dropped.
   */
  public void execute(String sql, Map<String, String> given, Cancellation cancellation) {
    Map<String, String> parameters = new HashMap<>(given);
    parameters.put(SqlClient.FORMAT, "Null");
    try {
      work(sql, parameters, cancellation);
    } catch (FloeException e) {
      throw e.code() == ErrorCode.CONNECTION_LOST
          ? new FloeException(
              ErrorCode.OUTCOME_UNKNOWN,
              "The statement may or may not have run. " + e.problem(),
              "Look at its effect, or at system.query_log, before you run it again")
          : e;
    }
  }

  /** The same server by another database, for the caller to close. */
  public ClickHouseServer in(String database) {
    return new ClickHouseServer(
        new ClickHouseConnector(config.in(database), connector.errors().redactor()));
  }

  @Override
  public void close() {
    try (Cleanup all = new Cleanup()) {
      all.own(clients);
      nodes.forEach(all::own);
    }
  }

  /** Whether a request that failed so has certainly done nothing. */
  public static boolean didNothing(FloeException failure) {
    return failure.code() == ErrorCode.CONNECTION_FAILED
        || failure.code() == ErrorCode.TLS_FAILED
        || failure.code() == ErrorCode.LOGIN_REFUSED
        || REFUSED_AT_THE_START.contains(failure.fault().number());
  }

  public <T> T retrying(Cancellation cancellation, Supplier<T> step) {
    return connector.retries().patiently(cancellation, step);
  }

  /**
   * Runs a statement of the driver's own that can be repeated, with none of the user's settings.
   * Values come as text.
   */
  public List<List<String>> query(String sql, Cancellation cancellation) {
    return retrying(cancellation, () -> once(sql, QueryIds.next(), cancellation));
  }

  /** As {@link #query}, over a table that is sent along. */
  public List<List<String>> query(
      String sql, SqlClient.ExternalTable table, Cancellation cancellation) {
    return retrying(
        cancellation,
        () ->
            request(
                sql, Map.of(), Optional.of(table), cancellation, ClickHouseErrors::withoutValues));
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

  /**
   * Whether the user may run such a statement. It must name a table that does not exist, so that it
   * can change nothing: the server looks at the grants before it finds that out.
   */
  public boolean allows(String trial, Cancellation cancellation) {
    try {
      query(trial, cancellation);
      return true;
    } catch (FloeException e) {
      if (e.code() != ErrorCode.CLICKHOUSE_FAILED) {
        throw e;
      }
      return e.fault().number() != ClickHouseErrors.ACCESS_DENIED
          && e.fault().number() != ClickHouseErrors.READONLY;
    }
  }

  public List<List<String>> once(String sql, String queryId, Cancellation cancellation) {
    return request(
        sql, Map.of("query_id", queryId), Optional.empty(), cancellation, UnaryOperator.identity());
  }

  /** As {@link #query}, on a connection of its own, for which a balancer chooses a server anew. */
  List<String> rowFromAnyServer(String sql, Cancellation cancellation) {
    return retrying(
            cancellation,
            () ->
                clients.send(
                    sql,
                    Map.of(SqlClient.CLOSE, ""),
                    Optional.empty(),
                    cancellation,
                    UnaryOperator.identity()))
        .get(0);
  }

  /** Never cancelled. */
  public List<List<String>> once(String sql) {
    return once(sql, QueryIds.next(), new Cancellation());
  }

  /** Under those settings, with no value of the statement's in an error. */
  public List<List<String>> once(
      String sql, Map<String, String> parameters, Cancellation cancellation) {
    return request(
        sql, parameters, Optional.empty(), cancellation, ClickHouseErrors::withoutValues);
  }

  /** Under those settings, and never cancelled. */
  public List<List<String>> once(String sql, Map<String, String> pinned) {
    return request(sql, pinned, Optional.empty(), new Cancellation(), UnaryOperator.identity());
  }

  /**
   * Runs a statement over many rows, once. Its progress keeps the timeout away, and it is stopped
   * if its answer is given up.
   */
  public List<List<String>> work(String sql, Map<String, String> given, Cancellation cancellation) {
    return work(sql, QueryIds.next(), given, cancellation);
  }

  /** The same for a statement that changes a target. It is never stopped, so that it ends whole. */
  public void commit(String sql, String queryId, Map<String, String> given) {
    Map<String, String> parameters = new HashMap<>(given);
    parameters.put("query_id", queryId);
    parameters.putAll(progressReports(new Cancellation()));
    once(sql, parameters);
  }

  private List<List<String>> work(
      String sql, String queryId, Map<String, String> given, Cancellation cancellation) {
    Map<String, String> parameters = new HashMap<>(connector.unlogged(given));
    parameters.put("query_id", queryId);
    parameters.putAll(progressReports(cancellation));
    try {
      return request(
          sql, parameters, Optional.empty(), cancellation, ClickHouseErrors::withoutValues);
    } catch (FloeException e) {
      if (e.fault().number() == 0) {
        ClickHouseConnector.tryToKill(
            cancellation,
            () ->
                everyServer(new Cancellation())
                    .forEach(
                        one ->
                            one.once(
                                "KILL QUERY WHERE query_id = " + Sql.text(queryId) + " ASYNC")));
      }
      throw e;
    }
  }

  private Map<String, String> progressReports(Cancellation cancellation) {
    Duration interval =
        Comparators.min(config.transport().timeout().dividedBy(3), PROGRESS_INTERVAL);
    return features.thoseChangeable(
        Map.of(
            "send_progress_in_http_headers",
            "1",
            "http_headers_progress_interval_ms",
            String.valueOf(interval.toMillis())),
        cancellation);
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
    routed(
        connector.unlogged(batchSettings),
        cancellation,
        all -> clients.insert(table.sql() + " " + columns, batch, all, cancellation));
  }

  /** Whether the server has been up since before that moment. */
  public boolean hasRunSince(Instant moment) {
    long uptime = Long.parseLong(row("SELECT uptime()", new Cancellation()).get(0));
    return uptime > Duration.between(moment, Instant.now()).toSeconds() + 1;
  }

  private List<List<String>> request(
      String sql,
      Map<String, String> parameters,
      Optional<SqlClient.ExternalTable> table,
      Cancellation cancellation,
      UnaryOperator<String> censor) {
    return routed(
        parameters, cancellation, all -> clients.send(sql, all, table, cancellation, censor));
  }

  private <T> T routed(
      Map<String, String> parameters,
      Cancellation cancellation,
      Function<Map<String, String>, T> send) {
    Map<String, String> all = new HashMap<>(parameters);
    all.putAll(everyRequest);
    return pin == null ? send.apply(all) : pin.send(all, cancellation, send);
  }
}
