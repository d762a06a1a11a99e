package io.floe.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.MySqlServer;
import io.floe.sandbox.PostgresServer;
import io.floe.sandbox.ScratchFolder;
import io.floe.sandbox.SqliteFile;
import io.floe.sandbox.proxy.FaultProxy;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * One test's world: a folder, a PostgreSQL schema, an SQLite file and a ClickHouse database of its
 * own. They are the connections {@code pg}, {@code lite} and {@code ch}.
 */
public final class Scene implements AutoCloseable {
  /** An entity for ch.events with a key and a required email; the argument is its severity. */
  public static final String EVENTS =
      """
      entities:
        - name: events
          sink: { accepted: { format: clickhouse, clickhouse: { connection: ch, table: events } } }
          policy: { severity: %s }
          schema:
            primary_key: [id]
            columns:
              - { name: id, type: int64 }
              - { name: email, type: string, nullable: false }
      """;

  private static final String CONFIG =
      """
      version: "0.2"
      credentials:
        warehouse: { user: "${CH_USER}", password: "${CH_PASSWORD}" }
      connections:
        pg: { odbc: { connection_string: "%s", schema: %s } }
        lite: { odbc: { connection_string: "Driver=SQLite3;Database=shop.sqlite" } }
        ch: { clickhouse: { url: "${CH_URL}", database: %s, credentials: warehouse } }
      """;

  public final String name = "floe_test_" + UUID.randomUUID().toString().replace("-", "");
  public final Properties properties = new Properties();
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final ScratchFolder folder;
  private final ClickHouseEndpoint clickHouse;
  private final PostgresServer postgres;
  private final Map<String, String> added = new LinkedHashMap<>();
  private boolean hasSchema;

  Scene() throws IOException {
    this(Servers.clickHouse(), Servers.postgres());
    resources.push(() -> clickHouse.sql("DROP DATABASE " + name + " SYNC"));
  }

  /** On servers that the test itself stops. */
  public Scene(ClickHouseEndpoint clickHouse, PostgresServer postgres) throws IOException {
    this.postgres = postgres;
    this.clickHouse = clickHouse;
    this.folder = ScratchFolder.create("test");
    resources.push(folder);
    clickHouse.sql("CREATE DATABASE " + name + " ENGINE = Atomic");
    properties.putAll(
        Map.of(
            "CH_URL",
            clickHouse.url().toString(),
            "CH_USER",
            clickHouse.user(),
            "CH_PASSWORD",
            clickHouse.password(),
            "DB_PASSWORD",
            postgres.password()));
  }

  public Path folder() {
    return folder.path();
  }

  public JsonNode json(String file) throws IOException {
    return new ObjectMapper().readTree(folder().resolve(file).toFile());
  }

  /** Has the connections that are opened from now on reach ClickHouse through a proxy. */
  public FaultProxy proxy() throws IOException {
    return proxy(List.of(clickHouse.url()));
  }

  /** The same in front of those servers. */
  public FaultProxy proxy(List<URI> servers) throws IOException {
    FaultProxy proxy = new FaultProxy(servers);
    resources.push(proxy);
    properties.put("CH_URL", proxy.url().toString());
    return proxy;
  }

  /**
   * An entity for ch.events. The arguments are further keys of its sink, and of itself, as flow
   * YAML.
   */
  public static String entity(String sink, String keys) {
    return "entities:\n"
        + "  - { name: events, sink: { accepted: { clickhouse: { connection: ch, table:"
        + " events } }, "
        + sink
        + " }, "
        + keys
        + " }\n";
  }

  /**
   * The block for a ledger in ClickHouse, with further keys of report. Its database goes with the
   * scene.
   */
  public String ledger(String keys) {
    resources.add(() -> clickHouse.sql("DROP DATABASE IF EXISTS " + name + "_ledger SYNC"));
    return "report: { clickhouse: { connection: ch, database: %s_ledger }, %s }\n"
        .formatted(name, keys);
  }

  public String postgres(String script) throws IOException {
    String create = hasSchema ? "" : "CREATE SCHEMA " + name + ";";
    hasSchema = true;
    return postgres.sql("postgres", create + "SET search_path = " + name + ";\n" + script);
  }

  /**
   * Connects to a new PostgreSQL database of that encoding and this scene's name, once it has run
   * the script.
   */
  public Client connectInEncoding(String encoding, String script) throws IOException, SQLException {
    postgres.sql(
        "postgres",
        "CREATE DATABASE %s ENCODING '%s' LOCALE_PROVIDER libc LOCALE 'C' TEMPLATE template0"
            .formatted(name, encoding));
    postgres.sql(name, script);
    return connect(
        "",
        yaml ->
            yaml.replace("schema: " + name, "schema: public")
                .replaceAll("(?<=Database=|\\d/)postgres", name));
  }

  public String sqlite(String script) throws IOException {
    return new SqliteFile(folder().resolve("shop.sqlite")).sql(script);
  }

  /** A $db in the statement stands for this scene's database. */
  public String clickHouse(String statement) throws IOException {
    return clickHouse.sql(statement.replace("$db", name));
  }

  /**
   * Runs a script in the {@link SourceDatabase} of a connection. Those other than pg and lite
   * become connections only now.
   */
  public String source(String connection, String script) throws IOException {
    String output =
        switch (SourceDatabase.of(connection)) {
          case POSTGRES -> postgres(script);
          case MARIADB -> mySql(Servers.mariaDb(), script);
          case MYSQL -> mySql(Servers.mySql(), script);
          case SQLITE -> sqlite(script);
        };
    if (!connection.matches("pg|lite")) {
      added.put(connection, "  %s: { %s }\n".formatted(connection, block(connection, "")));
    }
    return output;
  }

  /** The block of such a connection, with further keys. */
  public String block(String connection, String keys) throws IOException {
    SourceDatabase database = SourceDatabase.of(connection);
    return (connection.startsWith("jdbc_")
            ? "jdbc: { " + jdbcKeys(database)
            : "odbc: { connection_string: \"" + connectionString(database) + '"')
        + (database == SourceDatabase.POSTGRES ? ", schema: " + name : "")
        + ", profile: "
        + (connection.contains("generic") ? "generic" : "auto")
        + (connection.startsWith("isolated_") ? ", isolation: process" : "")
        + (keys.isEmpty() ? "" : ", " + keys)
        + " }";
  }

  public static Path jarOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  private String connectionString(SourceDatabase database) throws IOException {
    return switch (database) {
      case POSTGRES -> postgres.connectionString("postgres");
      case MARIADB -> Servers.mariaDb().connectionString(name);
      case MYSQL -> Servers.mySql().connectionString(name);
      case SQLITE -> "Driver=SQLite3;Database=shop.sqlite";
    };
  }

  private String jdbcKeys(SourceDatabase database) throws IOException {
    return switch (database) {
      case POSTGRES ->
          "url: \"%s?user=etl&password=${DB_PASSWORD}\"".formatted(postgres.jdbcUrl("postgres"));
      case MARIADB ->
          "url: \"%s\", jars: ['%s']"
              .formatted(Servers.mariaDb().jdbcUrl(name), jarOf(org.mariadb.jdbc.Driver.class));
      case MYSQL ->
          "url: \"%s\", jars: ['%s']"
              .formatted(Servers.mySql().jdbcUrl(name), jarOf(com.mysql.cj.jdbc.Driver.class));
      case SQLITE -> "url: 'jdbc:sqlite:%s'".formatted(folder().resolve("shop.sqlite"));
    };
  }

  private String mySql(MySqlServer server, String script) throws IOException {
    if (properties.putIfAbsent(server.passwordVariable(), server.password()) == null) {
      server.sql("mysql", "CREATE DATABASE " + name);
    }
    // Lenient, so that it stores zero dates; and with standard quotes, so that scripts can be
    // shared.
    return server.sql(
        name, "SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PIPES_AS_CONCAT';\n" + script);
  }

  /** Runs statements that end with a semicolon and a line end. */
  public void clickHouseScript(String script) throws IOException {
    for (String statement : Splitter.on(";\n").trimResults().omitEmptyStrings().split(script)) {
      clickHouse(statement);
    }
  }

  /** A query's rows in order, with "|" between the values. */
  public List<String> clickHouseRows(String query) throws IOException {
    return clickHouse(query + " FORMAT TSVRaw").replace('\t', '|').lines().sorted().toList();
  }

  public List<String> stagingTables() throws IOException {
    return clickHouseTables().stream().filter(table -> table.startsWith("_floe")).toList();
  }

  /** With further keys for the connection ch, as flow YAML. */
  public Client connectWith(String entities, String keys) throws IOException, SQLException {
    return connect(
        entities,
        config ->
            config.replace("credentials: warehouse }", "credentials: warehouse, " + keys + " }"));
  }

  public void createEvents(String columns) throws IOException {
    clickHouse("CREATE TABLE $db.events (" + columns + ") ENGINE = MergeTree ORDER BY tuple()");
  }

  /** As ClickHouse itself prints them, in order, with "|" between the values. */
  public List<String> events(String columns) throws IOException {
    return clickHouse("SELECT " + columns + " FROM $db.events ORDER BY ALL FORMAT TSVRaw")
        .replace('\t', '|')
        .lines()
        .toList();
  }

  public List<String> clickHouseTables() throws IOException {
    return clickHouse("SHOW TABLES FROM $db").lines().toList();
  }

  public Path config(String entities, UnaryOperator<String> edit) throws IOException {
    String connections = CONFIG.formatted(postgres.connectionString("postgres"), name, name);
    return Files.writeString(
        folder().resolve("floe.yml"),
        edit.apply(connections + String.join("", added.values()) + entities));
  }

  public Client connect() throws IOException, SQLException {
    return connect("");
  }

  public Client connect(String entities) throws IOException, SQLException {
    return connect(entities, UnaryOperator.identity());
  }

  public Client connect(String entities, UnaryOperator<String> edit)
      throws IOException, SQLException {
    Connection connection =
        DriverManager.getConnection("jdbc:floe:" + config(entities, edit), properties);
    // A scene of fault trials opens more of them than the heap holds.
    for (AutoCloseable resource : List.copyOf(resources)) {
      if (resource instanceof Connection earlier && earlier.isClosed()) {
        resources.remove(earlier);
      }
    }
    resources.push(connection);
    return new Client(connection);
  }

  public void closeConnections() throws SQLException {
    for (AutoCloseable resource : resources) {
      if (resource instanceof Connection connection) {
        connection.close();
      }
    }
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable resource : resources) {
      resource.close();
    }
  }
}
