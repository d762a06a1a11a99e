package io.floe.clickhouse.client;

import com.clickhouse.client.api.ServerException;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.jdbc.ConnectionImpl;
import com.clickhouse.jdbc.StatementImpl;
import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.Worker;
import io.floe.config.ConnectionConfig;
import io.floe.config.TransportOptions;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.slf4j.LoggerFactory;

/**
 * Opens clickhouse-jdbc's connections to one server, and runs queries on them. No server session is
 * used: settings go with each request.
 */
public final class ClickHouseConnector implements AutoCloseable {
  public static final String CLIENT_NAME = "floe-jdbc";

  /** Below the server's own, so that no request goes into a socket which it is closing. */
  public static final Duration KEEP_ALIVE = Duration.ofSeconds(2);

  /** Its bytes are control characters, which no error message holds. */
  private static final long ROW_MARK = 0x0102030405060708L;

  private final ConnectionConfig.ClickHouse config;
  private final ClickHouseErrors errors;
  private final ClickHouseRetries retries;
  private final Supplier<SSLContext> trust;
  private volatile boolean hasAnswered;
  private volatile boolean closed;

  public ClickHouseConnector(ConnectionConfig.ClickHouse config, Redactor redactor) {
    this.config = config;
    this.errors = new ClickHouseErrors(config, redactor);
    this.retries = new ClickHouseRetries(config.transport());
    this.trust = Suppliers.memoize(() -> TlsContext.of(config));
  }

  /**
   * The first one returns once the server has answered, so that a wrong address fails in seconds.
   */
  public ConnectionImpl connect(Cancellation cancellation) {
    checkOpen();
    try (Cleanup opening = new Cleanup()) {
      ConnectionImpl connection = opening.own(new ConnectionImpl(url(), properties()));
      if (!hasAnswered) {
        Worker.run(
            cancellation,
            Duration.ZERO,
            () -> retries.connecting(cancellation, () -> ping(connection, cancellation)));
      }
      hasAnswered = true;
      opening.handOver();
      return connection;
    } catch (SQLException | RuntimeException e) {
      throw errors.ofConnect(e);
    }
  }

  /** No connection is opened from now on, not even for a statement that is still running. */
  @Override
  public void close() {
    closed = true;
  }

  String url() {
    try {
      return ClientUrl.of(config.url());
    } catch (UnknownHostException e) {
      throw errors.ofConnect(e);
    }
  }

  void checkOpen() {
    if (closed) {
      throw new FloeException(
          ErrorCode.CONNECTION_CLOSED, "The connection is closed", "Open a new one");
    }
  }

  ConnectionConfig.ClickHouse config() {
    return config;
  }

  public ClickHouseRetries retries() {
    return retries;
  }

  /** For an https URL. */
  public SSLContext trust() {
    return trust.get();
  }

  /**
   * A service that has gone idle accepts a connection at once, and answers when it has woken up.
   */
  private void ping(ConnectionImpl connection, Cancellation cancellation) {
    Stopwatch waited = Stopwatch.createStarted();
    while (true) {
      try {
        connection.getClient().queryAll("SELECT 1", quickly());
        return;
      } catch (SQLException | RuntimeException e) {
        if (!ClickHouseErrors.isOfWakingUp(e)) {
          throw errors.ofConnect(e);
        }
        if (waited
                .elapsed()
                .compareTo(
                    Comparators.max(
                        config.transport().timeout(), config.transport().connectTimeout()))
            >= 0) {
          throw errors.ofNeverWaking(e);
        }
        checkOpen();
        cancellation.pause(
            Comparators.min(waited.elapsed().dividedBy(4).plusMillis(100), Duration.ofSeconds(2)));
      }
    }
  }

  public Statement statement(Connection connection, Map<String, String> settings)
      throws SQLException {
    StatementImpl statement = connection.createStatement().unwrap(StatementImpl.class);
    statement.setEscapeProcessing(false);
    statement.getLocalSettings().setQueryId(QueryIds.next());
    unlogged(settings).forEach(statement.getLocalSettings()::serverSetting);
    return statement;
  }

  /**
   * If one of the settings holds a secret, adds the one that keeps them all out of the query log.
   */
  Map<String, String> unlogged(Map<String, String> settings) {
    return settings.values().stream().anyMatch(this::holdsASecret)
        ? ImmutableMap.<String, String>builder()
            .putAll(settings)
            .put("log_query_settings", "0")
            .buildKeepingLast()
        : settings;
  }

  boolean holdsASecret(String value) {
    return !errors.redactor().redact(value).equals(value);
  }

  /**
   * After a 200, ClickHouse writes its error into the result, and the client reads that as rows.
   */
  public String framed(String select) {
    return select.replaceFirst("^SELECT ", "SELECT " + ROW_MARK + ", ");
  }

  public void checkFrame(ResultSet rows) throws SQLException {
    if (rows.getLong(1) != ROW_MARK) {
      throw new SQLException(new IOException("the server ended its result with an error"));
    }
  }

  /** The server's own error for a query whose result broke off, if it can still be found. */
  public Optional<FloeException> lateError(Statement statement) {
    return askAbout(
            statement, "SELECT code, last_error_message FROM system.errors WHERE query_id = %s")
        .stream()
        .map(row -> explain(new ServerException(row.getInteger(1), row.getString(2), 200, "")))
        .findFirst();
  }

  /** Tries to have the server stop the query of a statement whose connection has been closed. */
  public void kill(Statement statement, Cancellation cancellation) {
    tryToKill(cancellation, () -> askAbout(statement, "KILL QUERY WHERE query_id = %s ASYNC"));
  }

  /** A server that has stopped answering would not answer this either. */
  static void tryToKill(Cancellation cancellation, Runnable request) {
    try {
      Worker.run(cancellation, Worker.GRACE, request);
    } catch (FloeException e) {
      LoggerFactory.getLogger(ClickHouseConnector.class)
          .debug("An abandoned statement runs to its end: {}", e.getMessage());
    }
  }

  /**
   * Gives no rows if the server is gone, or the user lacks the grant: neither call is essential.
   */
  private List<GenericRecord> askAbout(Statement statement, String sql) {
    try (ConnectionImpl other = connect(new Cancellation())) {
      return other
          .getClient()
          .queryAll(
              sql.formatted(
                  new ClickHouseDialect()
                      .text(((StatementImpl) statement).getLocalSettings().getQueryId())),
              quickly());
    } catch (SQLException | RuntimeException e) {
      return List.of();
    }
  }

  /** Half the connect timeout, which leaves room for a second try. */
  private QuerySettings quickly() {
    QuerySettings settings = new QuerySettings().setQueryId(QueryIds.next());
    settings.setNetworkTimeout(
        config.transport().connectTimeout().toMillis() / 2 + 1, ChronoUnit.MILLIS);
    return settings;
  }

  public FloeException explain(Throwable failure) {
    return errors.of(failure, UnaryOperator.identity());
  }

  public ClickHouseErrors errors() {
    return errors;
  }

  private Properties properties() {
    Properties properties = new Properties();
    properties.put("user", config.login().user());
    properties.put("password", config.login().password());
    properties.put("database", config.database());
    properties.put("client_name", CLIENT_NAME);
    // By default the client sends a failed insert four times, without a word.
    properties.put("retry", "0");
    TransportOptions transport = config.transport();
    boolean compressed = transport.compression() != TransportOptions.Compression.NONE;
    // In the client's words, the server compresses results and decompresses requests.
    properties.put("compress", String.valueOf(compressed));
    properties.put("decompress", String.valueOf(compressed));
    if (compressed) {
      properties.put("compression.method", transport.compression().name());
    }
    if (config.url().getScheme().equals("https")) {
      properties.put("ssl", "true");
      properties.put("ssl_context", trust());
    }
    if (config.url().getHost() == null) {
      properties.put("http_header_HOST", config.url().getAuthority());
    }
    transport
        .proxyFor(config.url())
        .ifPresent(
            proxy -> {
              properties.put("proxy_type", "HTTP");
              properties.put("proxy_host", proxy.getHostString());
              properties.put("proxy_port", String.valueOf(proxy.getPort()));
            });
    if (config.logsInByCertificate()) {
      // The client's own switch for this wants the certificate in a file of its own kind.
      properties.put("http_use_basic_auth", "false");
      properties.put("http_header_X-CLICKHOUSE-SSL-CERTIFICATE-AUTH", "on");
    }
    properties.put("binary_string_support", "true");
    properties.put("connection_timeout", String.valueOf(transport.connectTimeout().toMillis()));
    properties.put("socket_timeout", String.valueOf(transport.timeout().toMillis()));
    properties.put("http_keep_alive_timeout", String.valueOf(KEEP_ALIVE.toMillis()));
    // With these two given, the client sends no query of its own. Nothing depends on their values.
    properties.put("server_time_zone", "UTC");
    properties.put("server_version", "26.7");
    return properties;
  }
}
