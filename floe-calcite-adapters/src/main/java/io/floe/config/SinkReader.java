package io.floe.config;

import static java.util.stream.Collectors.toCollection;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads an entity's {@code sink} block. */
record SinkReader(ConnectionReader connections, String entity, Schema schema) {
  private static final Keys SINK =
      Keys.of("accepted", "rejected", "write_mode").withForeign("archive");
  private static final Keys REJECTED =
      Keys.of("format", "path", "clickhouse")
          .withForeign(
              "storage", "options", "partition_by", "partition_spec", "iceberg", "delta", "duckdb");
  private static final Keys ACCEPTED = REJECTED.plus("merge");
  private static final Keys TABLE = ClickHouseBlock.KEYS.plus("connection", "table", "publish");
  private static final Keys MERGE = Keys.of("ignore_columns", "compare_columns", "scd2");
  private static final Keys SCD2 =
      Keys.of("current_flag_column", "valid_from_column", "valid_to_column");

  Sink read(YamlValue value) {
    Section sink = value.section(SINK);
    WriteMode mode = sink.choice("write_mode", WriteMode.OVERWRITE);
    Section accepted = sink.require("accepted").section(ACCEPTED);
    EntityReader.format(accepted, "clickhouse");
    if (!mode.isMerge()) {
      accepted.forbid(List.of("merge"), "merge needs the write_mode merge_scd1 or merge_scd2");
    } else if (schema.primaryKey().isEmpty()) {
      throw sink.require("write_mode")
          .invalid(Words.of(mode) + " needs schema.primary_key", "Declare the key");
    }
    Section block = accepted.require("clickhouse").section(TABLE);
    return new Sink(
        table(accepted, block, connections.of(ConnectionConfig.Kind.CLICKHOUSE, block, entity)),
        mode,
        merge(accepted, mode),
        sink.section("rejected", REJECTED).map(this::rejected));
  }

  private Sink.Rejected rejected(Section rejected) {
    String format =
        EntityReader.format(rejected, "csv", "clickhouse")
            .orElse(rejected.get("clickhouse").isPresent() ? "clickhouse" : "csv");
    if (format.equals("csv")) {
      rejected.forbid(List.of("clickhouse"), "a clickhouse block needs format: clickhouse");
      return new Sink.Csv(rejected.require("path").asPath());
    }
    Section block = rejected.require("clickhouse").section(TABLE);
    return table(rejected, block, connections.ofRejects(block, entity));
  }

  private Sink.Table table(Section sink, Section block, String connection) {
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
                        Option.PUBLISH.name(), Words.of(word.choice(Publish.class)), origin))
            .orElse(options),
        sink.get("path").map(YamlValue::text));
  }

  private Merge merge(Section accepted, WriteMode mode) {
    Section merge = accepted.section("merge", MERGE).orElse(new Section(accepted.self(), Map.of()));
    if (mode == WriteMode.MERGE_SCD1) {
      merge.forbid(List.of("scd2"), "scd2 needs the write_mode merge_scd2");
    }
    Section scd2 = merge.section("scd2", SCD2).orElse(new Section(merge.self(), Map.of()));
    Merge options =
        new Merge(
            nonKeyColumns(merge.list("ignore_columns")),
            nonKeyColumns(merge.list("compare_columns")),
            scd2.get("current_flag_column")
                .map(YamlValue::name)
                .orElse(Merge.DEFAULT.currentFlag()),
            scd2.get("valid_from_column").map(YamlValue::name).orElse(Merge.DEFAULT.validFrom()),
            scd2.get("valid_to_column").map(YamlValue::name).orElse(Merge.DEFAULT.validTo()));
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
