package io.floe.lineage;

import static java.util.Objects.requireNonNull;

import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.ConnectionConfig;
import io.floe.config.ConnectionString;
import io.floe.config.FloeConfig;
import io.floe.config.JdbcUrl;
import io.floe.load.plan.Provenance;
import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.jdbc.JdbcDatasetUtils;
import java.util.ArrayList;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names tables by OpenLineage's conventions, under which other tools name them too. */
record DatasetNames(FloeConfig config) {
  /** As in {@code erp}, {@code erp:5432} and {@code tcp:erp,1433}. */
  private static final Pattern SERVER = Pattern.compile("(?:tcp:)?([\\w.-]+)(?:[,:] *(\\d+))?");

  DatasetIdentifier of(WriteRequest target) {
    return inClickHouse(target.server().config(), target.target().name().toString());
  }

  DatasetIdentifier of(Provenance.Dataset dataset) {
    ConnectionConfig connection = requireNonNull(config.connections().get(dataset.connection()));
    String name = String.join(".", dataset.name());
    if (connection instanceof ConnectionConfig.ClickHouse server) {
      return inClickHouse(server, name);
    }
    Optional<DatasetIdentifier> known =
        (connection instanceof ConnectionConfig.Odbc odbc
                ? asJdbcUrl(odbc.connectionString(), dataset.family())
                : Optional.of(
                    inFamily(((ConnectionConfig.Jdbc) connection).url(), dataset.family())))
            .map(
                url ->
                    JdbcDatasetUtils.getDatasetIdentifier(
                        url, new ArrayList<>(dataset.name()), new Properties()))
            // What the library does not know, it leaves as it is, with any parameter.
            .filter(
                found ->
                    found.getNamespace().matches("\\w+://[\\w.:,\\[\\]-]+")
                        && !found.getName().matches(".*[=;?@].*"));
    return known
        .map(found -> dataset.isQuery() ? new DatasetIdentifier(name, found.getNamespace()) : found)
        .orElseGet(
            () -> new DatasetIdentifier(name, dataset.family() + "://" + aliasOf(connection)));
  }

  private static DatasetIdentifier inClickHouse(ConnectionConfig.ClickHouse server, String name) {
    return new DatasetIdentifier(name, "clickhouse://" + server.url().getAuthority());
  }

  private static String inFamily(JdbcUrl url, String family) {
    return family.equals("generic")
        ? url.reveal()
        : url.reveal().replaceFirst("^jdbc:\\w+:", "jdbc:" + family + ":");
  }

  /** Absent unless the string names its server. */
  private static Optional<String> asJdbcUrl(ConnectionString string, String family) {
    return Stream.of("Server", "Servername", "Host", "Hostname")
        .flatMap(key -> string.get(key).stream())
        .findFirst()
        .map(SERVER::matcher)
        .filter(Matcher::matches)
        .map(
            server ->
                "jdbc:%s://%s%s/%s"
                    .formatted(
                        family,
                        server.group(1),
                        Optional.ofNullable(server.group(2))
                            .or(() -> string.get("Port"))
                            .map(port -> ":" + port)
                            .orElse(""),
                        string.get("Database").orElse("")));
  }

  private static String aliasOf(ConnectionConfig connection) {
    return (connection instanceof ConnectionConfig.Odbc odbc
            ? odbc.connectionString().get("DSN")
            : Optional.<String>empty())
        .orElse(connection.name());
  }
}
