package io.floe.config.yaml;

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
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads an entity's {@code sink} block. */
record SinkReader(ConnectionReader connections, String entity, Schema schema) {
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
      AllowedKeys.of("ignore_columns", "compare_columns", "scd2");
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
    YamlSection block = accepted.require("clickhouse").section(TABLE);
    return new Sink(
        table(accepted, block, connections.of(ConnectionConfig.Kind.CLICKHOUSE, block, entity)),
        mode,
        merge(accepted, mode),
        sink.get("rejected").map(written -> rejected(written.section(REJECTED))));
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
            scd2.name("current_flag_column", MergeOptions.DEFAULT.currentFlag()),
            scd2.name("valid_from_column", MergeOptions.DEFAULT.validFrom()),
            scd2.name("valid_to_column", MergeOptions.DEFAULT.validTo()));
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
    for (YamlValue name : names) {
      if (schema.primaryKey().contains(name.text())) {
        throw name.invalid(
            "the column " + name.text() + " is part of the primary key",
            "Remove it from this list");
      }
    }
    return SchemaReader.columnList(
        names, schema.columns().stream().map(Schema.Declared::name).toList());
  }
}
