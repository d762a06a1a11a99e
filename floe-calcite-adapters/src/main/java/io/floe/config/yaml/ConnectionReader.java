package io.floe.config.yaml;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.floe.config.ConnectionConfig;
import io.floe.config.SourceOptions;
import io.floe.config.SourceProfiles;
import io.floe.config.option.Keywords;
import io.floe.config.option.Options;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.Variables;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Collects the connections: those of the top-level block, and those that entities spell out. */
final class ConnectionReader {
  private static final AllowedKeys KINDS = AllowedKeys.of("odbc", "jdbc", "clickhouse");

  private final Credentials credentials;
  private final OdbcBlock odbc;
  private final JdbcBlock jdbc;
  private final ClickHouseBlock clickHouse;
  private final Map<String, ConnectionConfig> connections = new LinkedHashMap<>();
  private final Set<String> writtenSecrets = new LinkedHashSet<>();

  /** The identities of the distinct databases, by the short name of their kind. */
  private final SetMultimap<String, Object> databases = HashMultimap.create();

  private final Map<String, ConnectionConfig> firstInline = new LinkedHashMap<>();

  ConnectionReader(YamlSection top, Variables variables, SourceProfiles profiles) {
    this.credentials = new Credentials(top, variables, writtenSecrets::add);
    this.odbc = new OdbcBlock(variables, credentials, profiles, writtenSecrets::add);
    this.jdbc = new JdbcBlock(variables, credentials, profiles, writtenSecrets::add);
    this.clickHouse = new ClickHouseBlock(credentials);
    top.named("connections").forEach(this::readNamed);
  }

  /** The key paths at which a secret stands in the file itself. */
  List<String> writtenSecrets() {
    return List.copyOf(writtenSecrets);
  }

  Credentials credentials() {
    return credentials;
  }

  static AllowedKeys keysOf(ConnectionConfig.Kind kind) {
    return switch (kind) {
      case ODBC -> OdbcBlock.KEYS;
      case JDBC -> JdbcBlock.KEYS;
      case CLICKHOUSE -> ClickHouseBlock.KEYS;
    };
  }

  /**
   * Every connection. An inline one is also listed as {@code odbc}, {@code jdbc} or {@code ch} if
   * its database is the only one of that kind.
   */
  Map<String, ConnectionConfig> withShortNames() {
    Map<String, ConnectionConfig> all = new LinkedHashMap<>(connections);
    firstInline.forEach(
        (name, connection) -> {
          if (databases.get(name).size() == 1
              && connections.keySet().stream().noneMatch(name::equalsIgnoreCase)) {
            all.put(name, connection.named(name));
          }
        });
    return ImmutableMap.copyOf(all);
  }

  /** The name of the connection that an entity's block refers to, or spells out. */
  String of(ConnectionConfig.Kind kind, YamlSection block, String entity) {
    if (block.get("connection").isPresent()) {
      return referred(kind, block);
    }
    ConnectionConfig connection = add(kind, shortName(kind) + "_" + entity, block, false);
    databases.put(shortName(kind), identity(connection, block));
    firstInline.putIfAbsent(shortName(kind), connection);
    return connection.name();
  }

  /**
   * As {@link #of}, for a table of rejects, whose connection neither gets nor prevents a short
   * name.
   */
  String ofRejects(YamlSection block, String entity) {
    return block.get("connection").isPresent()
        ? referred(ConnectionConfig.Kind.CLICKHOUSE, block)
        : add(ConnectionConfig.Kind.CLICKHOUSE, "ch_" + entity + "_rejected", block, false).name();
  }

  /** The connection of any kind that a value names. */
  ConnectionConfig named(YamlValue reference) {
    return Spelling.resolve(reference.text(), connections.keySet())
        .map(connections::get)
        .orElseThrow(() -> reference.unknown("connection", connections.keySet()));
  }

  /** The connection of that kind which a block names. */
  String referred(ConnectionConfig.Kind kind, YamlSection block) {

    block.forbid(
        Sets.difference(
            Set.copyOf(keysOf(kind).valid()), Set.of("fetch_size", "database", "settings")),
        "this key belongs to the connection that the block names");
    YamlValue reference = block.require("connection");
    Set<String> names =
        Maps.filterValues(connections, connection -> connection.kind() == kind).keySet();
    return Spelling.resolve(reference.text(), names)
        .orElseThrow(
            () ->
                reference.unknown(
                    (kind == ConnectionConfig.Kind.CLICKHOUSE ? "ClickHouse" : kind.name())
                        + " connection",
                    names));
  }

  private void readNamed(String name, YamlValue value) {
    if (name.isBlank() || name.equalsIgnoreCase("floe") || name.equalsIgnoreCase("src")) {
      throw value.invalid(
          "the name '" + name + "' is reserved", "Give the connection another name");
    }
    YamlSection kinds = value.section(KINDS);
    if (kinds.entries().size() != 1) {
      throw value.invalid(
          "a connection has exactly one block", "Give it one of odbc, jdbc and clickhouse");
    }
    ConnectionConfig.Kind kind =
        Keywords.parse(ConnectionConfig.Kind.class, kinds.entries().keySet().iterator().next())
            .orElseThrow();
    YamlSection block = kinds.require(Keywords.of(kind)).section(keysOf(kind));
    databases.put(shortName(kind), identity(add(kind, name, block, true), block));
  }

  /** The settings of an inline block are its entity's, not the connection's. */
  private ConnectionConfig add(
      ConnectionConfig.Kind kind, String name, YamlSection block, boolean withSettings) {
    ConnectionConfig connection;
    try {
      connection =
          switch (kind) {
            case ODBC -> odbc.read(name, block);
            case JDBC -> jdbc.read(name, block);
            case CLICKHOUSE ->
                clickHouse.read(
                    name,
                    block,
                    withSettings
                        ? ClickHouseBlock.settings(block, "connection " + name)
                        : Options.NONE);
          };
    } catch (FloeException e) {
      if (e.code() != ErrorCode.UNSET_VARIABLE && e.code() != ErrorCode.CONFIG_UNREADABLE) {
        throw e;
      }
      connection = new ConnectionConfig.Unresolved(name, kind, e);
    }
    if (connections.put(name, connection) != null) {
      throw block
          .self()
          .invalid(
              "this block becomes the connection " + name + ", and that name is taken",
              "Rename the entity or the other connection");
    }
    return connection;
  }

  private static String shortName(ConnectionConfig.Kind kind) {
    return kind == ConnectionConfig.Kind.CLICKHOUSE ? "ch" : Keywords.of(kind);
  }

  private static Object identity(ConnectionConfig connection, YamlSection block) {
    if (connection instanceof ConnectionConfig.ReadOnly source) {
      SourceOptions options = source.options();
      return List.of(
          source instanceof ConnectionConfig.Jdbc driven
              ? List.of(driven.url(), driven.login())
              : List.of(
                  ((ConnectionConfig.Odbc) source).connectionString().reveal(),
                  ((ConnectionConfig.Odbc) source).childEnvironment().orElse(Map.of())),
          options.schema(),
          options.zone(),
          options.profile());
    }
    if (connection instanceof ConnectionConfig.ClickHouse server) {
      return List.of(server.url(), server.database());
    }
    return Stream.of("connection_string", "url", "database")
        .map(key -> block.get(key).map(YamlValue::literal))
        .toList();
  }
}
