package io.floe.config.yaml;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.floe.config.ConnectionConfig;
import io.floe.config.MergeOptions;
import io.floe.config.Schema;
import io.floe.config.Sink;
import io.floe.config.WriteMode;
import io.floe.config.option.Keywords;
import io.floe.config.option.Option;
import io.floe.config.option.Options;
import io.floe.config.option.PublishMode;
import io.floe.config.sync.OnMissing;
import io.floe.config.sync.TableDesign;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads an entity's {@code sink} block. */
record SinkReader(
    ConnectionReader connections, String entity, Schema schema, BigDecimal mostDeleted) {
  private static final AllowedKeys SINK =
      AllowedKeys.of("accepted", "rejected", "write_mode").withForeign("archive");
  private static final AllowedKeys REJECTED =
      AllowedKeys.of("format", "path", "clickhouse")
          .withForeign(
              "storage", "options", "partition_by", "partition_spec", "iceberg", "delta", "duckdb");
  private static final AllowedKeys ACCEPTED = REJECTED.plus("merge");
  private static final AllowedKeys TABLE =
      ClickHouseBlock.KEYS.plus("connection", "table", "publish");
  private static final AllowedKeys MERGE =
      AllowedKeys.of("ignore_columns", "compare_columns", "scd2", "on_missing");
  private static final AllowedKeys CREATE =
      AllowedKeys.of("engine", "order_by", "partition_by", "ttl");
  private static final AllowedKeys SCD2 =
      AllowedKeys.of("current_flag_column", "valid_from_column", "valid_to_column");

  Sink read(YamlValue value) {
    YamlSection sink = value.section(SINK);
    WriteMode mode = sink.choice("write_mode", WriteMode.OVERWRITE);
    YamlSection accepted = sink.require("accepted").section(ACCEPTED);
    EntityReader.format(accepted, "clickhouse");
    if (!mode.isMerge()) {
      accepted.forbid(List.of("merge"), "merge needs the write_mode merge_scd1 or merge_scd2");
    } else if (schema.primaryKey().isEmpty()) {
      throw sink.require("write_mode")
          .invalid(Keywords.of(mode) + " needs schema.primary_key", "Declare the key");
    }
    YamlSection block = accepted.require("clickhouse").section(TABLE.plus("create"));
    return new Sink(
        table(accepted, block, connections.of(ConnectionConfig.Kind.CLICKHOUSE, block, entity)),
        block.get("create").flatMap(SinkReader::design),
        mode,
        merge(accepted, mode),
        sink.get("rejected").map(written -> rejected(written.section(REJECTED))));
  }

  private static Optional<TableDesign> design(YamlValue create) {
    if (!create.isMapping()) {
      return create.flag() ? Optional.of(TableDesign.DEFAULT) : Optional.empty();
    }
    YamlSection block = create.section(CREATE);
    Function<String, Optional<String>> keys =
        key ->
            block
                .get(key)
                .map(
                    value ->
                        value.oneOrMore().stream().map(YamlValue::name).collect(joining(", ")));
    return Optional.of(
        new TableDesign(
            block.get("engine").map(YamlValue::name),
            keys.apply("order_by"),
            keys.apply("partition_by"),
            keys.apply("ttl")));
  }

  private Sink.Rejected rejected(YamlSection rejected) {
    String format =
        EntityReader.format(rejected, "csv", "clickhouse")
            .orElse(rejected.get("clickhouse").isPresent() ? "clickhouse" : "csv");
    if (format.equals("csv")) {
      rejected.forbid(List.of("clickhouse"), "a clickhouse block needs format: clickhouse");
      return new Sink.Csv(rejected.require("path").asPath());
    }
    YamlSection block = rejected.require("clickhouse").section(TABLE);
    return table(rejected, block, connections.ofRejects(block, entity));
  }

  private Sink.Table table(YamlSection sink, YamlSection block, String connection) {
    String origin = "entity " + entity;
    Options options = ClickHouseBlock.settings(block, origin);
    return new Sink.Table(
        connection,
        // An inline block's database is that of its connection.
        block.get("connection").flatMap(named -> block.get("database")).map(YamlValue::name),
        block.require("table").name(),
        block
            .get("publish")
            .map(
                word ->
                    options.with(
                        Option.PUBLISH.name(), Keywords.of(word.choice(PublishMode.class)), origin))
            .orElse(options),
        sink.get("path").map(YamlValue::text));
  }

  private MergeOptions merge(YamlSection accepted, WriteMode mode) {
    YamlSection merge = accepted.section("merge", MERGE);
    if (mode == WriteMode.MERGE_SCD1) {
      merge.forbid(List.of("scd2"), "scd2 needs the write_mode merge_scd2");
    }
    YamlSection scd2 = merge.section("scd2", SCD2);
    MergeOptions options =
        new MergeOptions(
            nonKeyColumns(merge.list("ignore_columns")),
            nonKeyColumns(merge.list("compare_columns")),
            List.of(),
            scd2.name("current_flag_column", MergeOptions.DEFAULT.currentFlag()),
            scd2.name("valid_from_column", MergeOptions.DEFAULT.validFrom()),
            scd2.name("valid_to_column", MergeOptions.DEFAULT.validTo()),
            new MergeOptions.Deletes(merge.choice("on_missing", OnMissing.KEEP), mostDeleted));
    Set<String> taken =
        schema.columns().stream().map(Schema.Declared::name).collect(toCollection(HashSet::new));
    for (String name : options.history()) {
      if (mode == WriteMode.MERGE_SCD2 && !taken.add(name)) {
        throw scd2.self()
            .invalid(
                "the history column " + name + " clashes with another, or with a declared column",
                "Give each its own name, and leave them out of schema.columns");
      }
    }
    return options;
  }

  private List<String> nonKeyColumns(List<YamlValue> names) {
    List<String> columns =
        SchemaReader.columnList(
            names, schema.columns().stream().map(Schema.Declared::name).toList());
    for (String column : columns) {
      if (schema.primaryKey().contains(column)) {
        throw names
            .get(columns.indexOf(column))
            .invalid(
                "the column " + column + " is part of the primary key", "Remove it from this list");
      }
    }
    return columns;
  }
}
