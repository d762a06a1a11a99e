package io.floe.sql.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ClickHouseConnector;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.read.ClickHouseSource;
import io.floe.config.ConnectionConfig;
import io.floe.config.PartitionSpec;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.source.Source;
import io.floe.source.driver.VendorList;
import io.floe.source.jdbc.JdbcSource;
import io.floe.source.odbc.InProcessDriver;
import io.floe.source.odbc.OdbcSource;
import io.floe.source.process.IsolatedDriver;
import io.floe.sql.pushdown.SourceReader;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One configured connection: its source, and its server if it is ClickHouse. Nothing is opened
 * until it is used.
 */
public final class Database implements AutoCloseable {
  private final ConnectionConfig config;
  private final @Nullable Source source;
  private final @Nullable ClickHouseServer server;

  public Database(ConnectionConfig config, Redactor redactor, VendorList vendors) {
    this.config = config;
    if (config instanceof ConnectionConfig.ClickHouse clickHouse) {
      ClickHouseConnector connector = new ClickHouseConnector(clickHouse, redactor);
      source = new ClickHouseSource(connector);
      server = new ClickHouseServer(connector);
    } else {
      source =
          config instanceof ConnectionConfig.Odbc odbc
              ? new OdbcSource(
                  odbc,
                  odbc.childEnvironment().isPresent()
                      ? new IsolatedDriver(odbc, redactor)
                      : new InProcessDriver(odbc, redactor, vendors),
                  vendors)
              : config instanceof ConnectionConfig.Jdbc jdbc
                  ? new JdbcSource(jdbc, redactor, vendors)
                  : null;
      server = null;
    }
  }

  public String name() {
    return config.name();
  }

  public Source source() {
    checkResolved();
    return requireNonNull(source);
  }

  void checkResolved() {
    if (config instanceof ConnectionConfig.Unresolved unresolved) {
      throw unresolved.reason().after("The connection " + name() + " cannot be used");
    }
  }

  /** Absent for a source that can only be read. */
  public Optional<ClickHouseServer> server() {
    return Optional.ofNullable(server);
  }

  /** Throws unless the connection is ClickHouse, and can be used. */
  public ClickHouseServer writable() {
    checkResolved();
    return server()
        .orElseThrow(
            () ->
                new FloeException(
                    ErrorCode.READ_ONLY,
                    "The connection " + name() + " is a source, and sources are read-only",
                    "Name a ClickHouse connection. To read a source in its own SQL, use floe.native_query"));
  }

  /** The schema, or ClickHouse database, whose tables need no prefix. */
  String defaultSchema(Execution execution) {
    Optional<String> configured =
        config instanceof ConnectionConfig.ReadOnly driven
            ? driven.options().schema()
            : server().map(known -> known.config().database());
    return configured.orElseGet(() -> source().catalog(Map.of(), execution).defaultSchema());
  }

  /** Forgets all that it has learnt of the database. */
  public void refresh() {
    Optional.ofNullable(source).ifPresent(Source::refresh);
    server().ifPresent(ClickHouseServer::refresh);
  }

  SourceReader reader(Map<String, String> settings, Optional<Integer> fetchSize) {
    return new SourceReader(name(), source(), zone(), settings, fetchSize);
  }

  private ZoneId zone() {
    return config instanceof ConnectionConfig.ReadOnly driven
        ? driven.options().zone()
        : ZoneOffset.UTC;
  }

  /** By a table's name as it is written. */
  Map<String, PartitionSpec> partitions() {
    return config instanceof ConnectionConfig.ReadOnly driven
        ? driven.options().partitions()
        : Map.of();
  }

  /**
   * For a read: the connection's own ClickHouse settings under the given ones, which the server has
   * accepted.
   */
  Map<String, String> settings(Options later, Execution execution) {
    if (server == null) {
      return Map.of();
    }
    Map<String, String> settings =
        server.config().settings().overriddenBy(later).withoutBatchValues().clickHouseSettings();
    server
        .settings()
        .check(
            Maps.filterKeys(settings, name -> !later.clickHouseSettings().containsKey(name)),
            execution.cancellation());
    // The session's may be meant for another connection, which a read-only one must not keep from
    // them.
    Map<String, String> allowed =
        server.settings().thoseAllowed(settings, execution.cancellation());
    Set<String> refused = Sets.difference(settings.keySet(), allowed.keySet());
    if (!refused.isEmpty()) {
      execution.warn(
          ErrorCode.SETTING_LEFT_OUT.warning(
              "The user of the connection %s is read-only, so it is read without %s."
                  .formatted(name(), String.join(", ", refused))));
    }
    return allowed;
  }

  @Override
  public void close() {
    try (Cleanup cleanup = new Cleanup()) {
      Stream.of(source, server).filter(Objects::nonNull).forEach(cleanup::own);
    }
  }
}
