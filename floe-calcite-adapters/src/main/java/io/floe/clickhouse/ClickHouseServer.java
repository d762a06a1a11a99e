package io.floe.clickhouse;

import static java.util.stream.Collectors.joining;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import com.clickhouse.jdbc.ConnectionImpl;
import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.batch.Column;
import io.floe.config.ConnectionConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.source.jdbc.ClickHouseErrors;
import io.floe.source.jdbc.ClickHouseProfile;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One connection's requests that are not a user's reads. It connects on first use. */
public final class ClickHouseServer implements AutoCloseable {
  /** ClickHouse quotes a row's values when a constraint or a default expression fails. */
  private static final Pattern ROW_VALUES =
      Pattern.compile("(?s)Column values: .*|'(?:[^'\\\\]++|\\\\.)*+'");

  private final ConnectionConfig.ClickHouse config;
  private final ClickHouseProfile profile;
  private final Set<Map.Entry<String, String>> acceptedSettings = ConcurrentHashMap.newKeySet();
  private @Nullable ConnectionImpl connection;

  public ClickHouseServer(ConnectionConfig.ClickHouse config, ClickHouseProfile profile) {
    this.config = config;
    this.profile = profile;
  }

  public ConnectionConfig.ClickHouse config() {
    return config;
  }

  /**
   * Has the server judge each setting in SQL first. As part of a URL, a name such as {@code user}
   * or {@code query} would be taken for something else.
   */
  public void checkSettings(Map<String, String> settings, Cancellation cancellation) {
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      if (!acceptedSettings.contains(setting)) {
        checkSetting(setting.getKey(), setting.getValue(), cancellation);
        acceptedSettings.add(Map.entry(setting.getKey(), setting.getValue()));
      }
    }
  }

  @Override
  public synchronized void close() {
    ConnectionImpl open = connection;
    connection = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (SQLException e) {
      throw profile.explain(e);
    }
  }

  /**
   * Runs a statement of the driver's own, with none of the user's settings. Values come as text.
   */
  List<List<String>> query(String sql, Cancellation cancellation) {
    try {
      return request(sql, cancellation);
    } catch (Exception e) {
      throw explain(e);
    }
  }

  /** As {@link #query}, for a caller that must tell a refusal from a lost reply. */
  List<List<String>> request(String sql, Cancellation cancellation) throws Exception {
    cancellation.check();
    Client client = client();
    String id = "floe-" + UUID.randomUUID();
    QuerySettings settings =
        new QuerySettings()
            .setQueryId(id)
            .setFormat(ClickHouseFormat.JSONCompactStringsEachRow)
            .waitEndOfQuery(true);
    try (Cancellation.Registration unused =
            cancellation.onCancel(() -> client.cancelTransportRequest(id));
        QueryResponse response = client.query(sql, settings).get()) {
      return JsonRows.read(response.getInputStream());
    }
  }

  /** Sends one batch, once. */
  void insert(
      TableName table,
      List<Column> columns,
      Batch batch,
      Map<String, String> settings,
      Cancellation cancellation) {
    cancellation.check();
    Client client = client();
    String id = "floe-" + UUID.randomUUID();
    InsertSettings request = new InsertSettings().setQueryId(id);
    settings.forEach(request::serverSetting);
    String target =
        columns.stream()
            .map(column -> profile.identifier(column.name()))
            .collect(joining(", ", table.sql() + " (", ")"));
    try (Cancellation.Registration unused =
        cancellation.onCancel(() -> client.cancelTransportRequest(id))) {
      client
          .insert(
              target,
              out -> ArrowIpc.write(columns, batch, out),
              ClickHouseFormat.ArrowStream,
              request)
          .get()
          .close();
    } catch (Exception e) {
      throw profile.errors().of(e, message -> ROW_VALUES.matcher(message).replaceAll("..."));
    }
  }

  FloeException explain(Throwable failure) {
    return profile.explain(failure);
  }

  private void checkSetting(String name, String value, Cancellation cancellation) {
    try {

      request(
          "SELECT 1 SETTINGS %s = %s".formatted(profile.identifier(name), profile.text(value)),
          cancellation);
    } catch (Exception e) {
      if (ClickHouseErrors.serverCode(e).isEmpty()) {
        throw explain(e);
      }
      List<String> names =
          query("SELECT name FROM system.settings", cancellation).stream()
              .map(row -> row.get(0))
              .toList();
      throw names.contains(name)
          ? new FloeException(
              ErrorCode.BAD_OPTION,
              "The setting clickhouse." + name + " cannot take that value. " + explain(e).problem(),
              "See its type in system.settings")
          : new FloeException(
              ErrorCode.BAD_OPTION,
              "The connection " + config.name() + " has no ClickHouse setting " + name,
              Spelling.suggest(name, names));
    }
  }

  private synchronized Client client() {
    if (connection == null) {
      connection = profile.connect();
    }
    try {
      return connection.getClient();
    } catch (SQLException e) {
      throw profile.explain(e);
    }
  }
}
