package io.floe.config;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads the {@code credentials} and {@code connections} blocks. */
final class ConnectionReader {
  private static final int DEFAULT_FETCH_SIZE = 65_535;
  private static final Keys KINDS = Keys.of("odbc", "clickhouse").withUnbuilt("jdbc");
  private static final Keys LOGIN = Keys.of("user", "password");
  private static final Keys ODBC =
      Keys.of("connection_string", "credentials", "schema", "fetch_size")
          .withUnbuilt("time_zone", "partitions");
  private static final Keys CLICKHOUSE =
      Keys.of("url", "database", "credentials", "settings")
          .withUnbuilt("ca_file", "connect_timeout", "timeout", "compression");

  private final Variables variables;
  private final Map<String, Section> credentials = new LinkedHashMap<>();
  private final Map<String, ConnectionConfig> connections = new LinkedHashMap<>();
  private final List<String> writtenSecrets = new ArrayList<>();

  ConnectionReader(Section top, Variables variables) {
    this.variables = variables;
    top.named("credentials").forEach((name, value) -> credentials.put(name, loginSection(value)));
    top.named("connections").forEach(this::readNamed);
  }

  Map<String, ConnectionConfig> connections() {
    return connections;
  }

  /** The key paths at which a secret stands in the file itself. */
  List<String> writtenSecrets() {
    return writtenSecrets;
  }

  /** The {@code settings} of a ClickHouse block. */
  static Options settings(Section block) {
    Options settings = Options.NONE;
    for (Map.Entry<String, YamlValue> setting : block.named("settings").entrySet()) {
      YamlValue value = setting.getValue();
      String text = value.text();
      settings =
          settings.overriddenBy(
              value.located(() -> Options.NONE.with(Options.CLICKHOUSE + setting.getKey(), text)));
    }
    return settings;
  }

  private Section loginSection(YamlValue value) {
    // An unquoted comma turns the rest of a password into a key, which must not be shown.
    if (value.entries().keySet().stream()
        .anyMatch(key -> !key.matches("(?i)us\\w{0,7}|pas\\w{0,6}|pwd"))) {
      throw value.invalid(
          "only user and password belong here", "Put a password with a comma in quotes");
    }
    Section login = value.section(LOGIN);
    login.require("user");
    login
        .get("password")
        .filter(
            password -> !password.literal().isEmpty() && Variables.isLiteral(password.literal()))
        .ifPresent(password -> writtenSecrets.add(password.path()));
    return login;
  }

  private void readNamed(String name, YamlValue value) {
    if (name.isBlank() || name.equalsIgnoreCase("floe") || name.equalsIgnoreCase("src")) {
      throw value.invalid(
          "the name '" + name + "' is reserved", "Give the connection another name");
    }
    Section kinds = value.section(KINDS);
    if (kinds.entries().size() != 1) {
      throw value.invalid(
          "a connection has exactly one block", "Give it either odbc or clickhouse");
    }
    if (kinds.entries().containsKey("odbc")) {
      Section block = kinds.require("odbc").section(ODBC);
      connections.put(name, deferringUnset(name, false, () -> odbc(name, block)));
    } else {
      Section block = kinds.require("clickhouse").section(CLICKHOUSE);
      connections.put(name, deferringUnset(name, true, () -> clickHouse(name, block)));
    }
  }

  private static ConnectionConfig deferringUnset(
      String name, boolean isClickHouse, Supplier<ConnectionConfig> reading) {
    try {
      return reading.get();
    } catch (FloeException e) {
      if (e.code() != ErrorCode.UNSET_VARIABLE) {
        throw e;
      }
      return new ConnectionConfig.Unresolved(name, isClickHouse, e);
    }
  }

  private ConnectionConfig odbc(String name, Section block) {
    int fetchSize =
        block
            .get("fetch_size")
            .map(size -> (int) size.number(1, 10_000_000))
            .orElse(DEFAULT_FETCH_SIZE);
    Optional<Login> login = login(block);
    ConnectionString string = connectionString(block.require("connection_string"));
    if (login.isPresent()) {
      string = string.with("UID", login.get().user()).with("PWD", login.get().password());
    }
    string.secrets().forEach(variables::addSecret);
    return new ConnectionConfig.Odbc(
        name, string, block.get("schema").map(YamlValue::name), fetchSize);
  }

  private ConnectionString connectionString(YamlValue value) {
    String written = value.literal();
    if (ConnectionString.parse(written).stream()
        .flatMap(string -> string.secrets().stream())
        .anyMatch(Variables::isLiteral)) {
      writtenSecrets.add(value.path());
    }
    ConnectionString string =
        ConnectionString.parse(value.located(() -> variables.expandConnectionString(written)))
            .orElseThrow(
                () ->
                    value.invalid(
                        "not an ODBC connection string",
                        "Write Name=value;Name=value, with braces around a value that holds a ;"));
    // SQLite's Database is a path, and paths start at the configuration's folder.
    boolean sqlite = string.get("Driver").orElse("").toLowerCase(Locale.ROOT).contains("sqlite");
    return string
        .get("Database")
        .filter(file -> sqlite && !file.matches(":memory:|file:.*") && !new File(file).isAbsolute())
        .map(file -> string.with("Database", value.file().folder() + File.separator + file))
        .orElse(string);
  }

  private ConnectionConfig clickHouse(String name, Section block) {
    return new ConnectionConfig.ClickHouse(
        name,
        url(block.require("url")),
        block.get("database").map(YamlValue::name).orElse("default"),
        login(block).orElse(new Login("default", "")),
        settings(block));
  }

  private static URI url(YamlValue value) {
    URI url;
    try {
      url = new URI(value.text().strip());
    } catch (URISyntaxException e) {
      throw value.invalid("not a URL", "Write it as http://host:8123");
    }
    if ("https".equalsIgnoreCase(url.getScheme())) {
      throw value.unsupported(
          "HTTPS", "Use ClickHouse's HTTP port, through a tunnel if the network is not trusted");
    }
    String authority = url.getRawAuthority();
    if (!"http".equalsIgnoreCase(url.getScheme()) || authority == null) {
      throw value.invalid("not an HTTP URL", "Write it as http://host:8123");
    }
    if (authority.contains("@") || url.getRawQuery() != null || url.getRawPath().length() > 1) {
      throw value.invalid(
          "the URL holds more than a host and a port",
          "Use the keys credentials, database and settings for the rest");
    }
    return URI.create("http://" + authority + (authority.matches(".*:\\d+") ? "" : ":8123"));
  }

  private Optional<Login> login(Section block) {
    return block.get("credentials").map(this::namedLogin);
  }

  private Login namedLogin(YamlValue reference) {
    Section login = credentials.get(reference.text());
    if (login == null) {
      // The value is not shown: it may be a login that was written in the wrong place.
      throw reference.invalid(
          "no entry of the top-level credentials block has this name",
          Spelling.suggest(reference.text(), credentials.keySet()));
    }
    String user = login.require("user").text();
    String password = login.get("password").map(YamlValue::text).orElse("");
    variables.addSecret(password);
    return new Login(user, password);
  }
}
