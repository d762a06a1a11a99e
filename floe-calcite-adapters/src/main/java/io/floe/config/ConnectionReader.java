package io.floe.config;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Collects the connections: those of the top-level block, and those that entities spell out. */
final class ConnectionReader {
  private static final Keys KINDS = Keys.of("odbc", "clickhouse").withUnbuilt("jdbc");

  private final OdbcBlock odbc;
  private final ClickHouseBlock clickHouse;
  private final Map<String, ConnectionConfig> connections = new LinkedHashMap<>();
  private final List<String> writtenSecrets = new ArrayList<>();

  /**
   * By the short name of their kind: what tells the databases apart, and the first inline block.
   */
  private final SetMultimap<String, Object> databases = HashMultimap.create();

  private final Map<String, ConnectionConfig> firstInline = new LinkedHashMap<>();

  ConnectionReader(Section top, Variables variables) {
    Credentials credentials = new Credentials(top, variables, writtenSecrets::add);
    this.odbc = new OdbcBlock(variables, credentials, writtenSecrets::add);
    this.clickHouse = new ClickHouseBlock(credentials);
    top.named("connections").forEach(this::readNamed);
  }

  /** The key paths at which a secret stands in the file itself. */
  List<String> writtenSecrets() {
    return writtenSecrets;
  }

  /**
   * Every connection, with {@code odbc} and {@code ch} for an inline one that is alone of its kind.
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
  String of(ConnectionConfig.Kind kind, Section block, String entity) {
    if (block.get("connection").isPresent()) {
      return referred(kind, block);
    }
    ConnectionConfig connection = add(kind, shortName(kind) + "_" + entity, block, false);
    databases.put(shortName(kind), identity(connection, block));
    firstInline.putIfAbsent(shortName(kind), connection);
    return connection.name();
  }

  /** As {@link #of}, for a table of rejects, which has no part in the short names. */
  String ofRejects(Section block, String entity) {
    return block.get("connection").isPresent()
        ? referred(ConnectionConfig.Kind.CLICKHOUSE, block)
        : add(ConnectionConfig.Kind.CLICKHOUSE, "ch_" + entity + "_rejected", block, false).name();
  }

  private String referred(ConnectionConfig.Kind kind, Section block) {
    boolean isOdbc = kind == ConnectionConfig.Kind.ODBC;
    block.forbid(
        Sets.difference(
            Set.copyOf((isOdbc ? OdbcBlock.KEYS : ClickHouseBlock.KEYS).valid()),
            Set.of("fetch_size", "database", "settings")),
        "this key belongs to the connection that the block names");
    YamlValue reference = block.require("connection");
    Set<String> names =
        Maps.filterValues(connections, connection -> connection.kind() == kind).keySet();
    return Spelling.resolve(reference.text(), names)
        .orElseThrow(
            () -> reference.unknown((isOdbc ? "ODBC" : "ClickHouse") + " connection", names));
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
    ConnectionConfig.Kind kind =
        kinds.entries().containsKey("odbc")
            ? ConnectionConfig.Kind.ODBC
            : ConnectionConfig.Kind.CLICKHOUSE;
    Section block =
        kinds
            .require(Words.of(kind))
            .section(kind == ConnectionConfig.Kind.ODBC ? OdbcBlock.KEYS : ClickHouseBlock.KEYS);
    databases.put(shortName(kind), identity(add(kind, name, block, true), block));
  }

  /** The settings of an inline block are its entity's, not the connection's. */
  private ConnectionConfig add(
      ConnectionConfig.Kind kind, String name, Section block, boolean withSettings) {
    ConnectionConfig connection;
    try {
      connection =
          kind == ConnectionConfig.Kind.ODBC
              ? odbc.read(name, block)
              : clickHouse.read(
                  name,
                  block,
                  withSettings
                      ? ClickHouseBlock.settings(block, "connection " + name)
                      : Options.NONE);
    } catch (FloeException e) {
      if (e.code() != ErrorCode.UNSET_VARIABLE) {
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
    return kind == ConnectionConfig.Kind.ODBC ? "odbc" : "ch";
  }

  private static Object identity(ConnectionConfig connection, Section block) {
    if (connection instanceof ConnectionConfig.Odbc source) {
      return List.of(
          source.connectionString().reveal(), source.schema(), source.zone(), source.generic());
    }
    if (connection instanceof ConnectionConfig.ClickHouse server) {
      return List.of(server.url(), server.database());
    }
    return Stream.of("connection_string", "url", "database")
        .map(key -> block.get(key).map(YamlValue::literal))
        .toList();
  }
}
