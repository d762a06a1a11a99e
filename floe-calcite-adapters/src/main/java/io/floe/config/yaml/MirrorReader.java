package io.floe.config.yaml;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.floe.config.ConnectionConfig;
import io.floe.config.Mirror;
import io.floe.config.Sink;
import io.floe.config.option.Options;
import io.floe.config.sync.Glob;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.YamlEdits;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one item of {@code mirrors}. */
record MirrorReader(ConnectionReader connections) {
  private static final AllowedKeys MIRROR =
      AllowedKeys.of("name", "from", "to", "defaults", "tables");
  private static final AllowedKeys FROM =
      AllowedKeys.of("connection", "schema", "include", "exclude", "views");
  private static final AllowedKeys TO = AllowedKeys.of("connection", "database", "prefix", "adopt");
  private static final String TARGET = "sink.accepted.clickhouse.";

  /** The keys of an entity that the mirror itself decides. */
  private static final List<String> DECIDED =
      List.of(
          "name",
          "source.format",
          "source.odbc",
          "source.jdbc",
          "source.sql",
          "source.path",
          TARGET + "connection",
          TARGET + "database");

  Mirror read(YamlValue value) {
    YamlSection mirror = value.section(MIRROR);
    String name = mirror.require("name").name();
    if (name.contains(".") || name.contains("*")) {
      throw mirror.require("name").invalid("a mirror's name holds no . and no *", "Rename it");
    }
    YamlSection from = mirror.require("from").section(FROM);
    YamlSection to = mirror.require("to").section(TO);
    ConnectionConfig source = connections.named(from.require("connection"));
    Sink.Table targets =
        new Sink.Table(
            connections.referred(ConnectionConfig.Kind.CLICKHOUSE, to),
            to.get("database").map(YamlValue::name),
            to.get("prefix").map(YamlValue::text).orElse(""),
            Options.NONE,
            Optional.empty());
    YamlValue defaults =
        keysOfAnEntity(mirror.get("defaults").orElse(YamlEdits.at(value, Map.of())));
    refuse(
        defaults,
        TARGET + "table",
        "Give one table another name under tables, or all of them a prefix under to");
    Map<String, YamlValue> tables =
        ImmutableMap.copyOf(
            Maps.transformValues(mirror.named("tables"), MirrorReader::keysOfAnEntity));
    MirrorTemplate template =
        new MirrorTemplate(new EntityReader(connections), name, source, targets, defaults, tables);
    Options options = template.trial(Optional.empty()).options().from("mirror " + name);
    return new Mirror(
        name,
        new Mirror.From(
            source.name(),
            from.get("schema").map(YamlValue::name),
            patterns(from, "include").orElse(List.of(new Glob("*"))),
            patterns(from, "exclude").orElse(List.of()),
            from.flag("views", false)),
        targets,
        to.flag("adopt", false),
        Maps.toMap(tables.keySet(), table -> template.trial(Optional.of(table)).sink().accepted()),
        new NamedColumns(defaults).inSource(),
        Stream.concat(
                Stream.of(Optional.<String>empty()), tables.keySet().stream().map(Optional::of))
            .flatMap(entry -> template.trial(entry).rules().schema().referenced().stream())
            .distinct()
            .toList(),
        options,
        template::entity);
  }

  private static Optional<List<Glob>> patterns(YamlSection from, String key) {
    return from.get(key)
        .map(value -> value.oneOrMore().stream().map(pattern -> new Glob(pattern.name())).toList());
  }

  private static YamlValue keysOfAnEntity(YamlValue written) {
    YamlValue keys = YamlEdits.at(written, written.isNull() ? Map.of() : written.entries());
    DECIDED.forEach(
        path -> refuse(keys, path, "Remove it: from and to say where the rows come from and go"));
    // An inline block would be a new connection for each table.
    YamlEdits.find(keys, "sink.rejected.clickhouse")
        .filter(block -> YamlEdits.find(block, "connection").isEmpty())
        .ifPresent(
            block -> {
              throw block.invalid(
                  "a mirror's table of rejects needs a connection", "Name one from connections");
            });
    return keys;
  }

  private static void refuse(YamlValue keys, String path, String remedy) {
    YamlEdits.find(keys, path)
        .ifPresent(
            value -> {
              throw value.invalid("a mirror sets this itself", remedy);
            });
  }
}
