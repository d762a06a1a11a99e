package io.floe.config;

import com.google.common.collect.Maps;
import io.floe.error.Spelling;
import java.util.Optional;
import java.util.Set;

/** Reads one item of {@code entities}. */
final class EntityReader {
  private static final Keys ENTITY =
      Keys.of("name", "sink", "policy", "schema")
          .withUnbuilt("source", "pii", "metadata", "incremental_mode", "watermark")
          .withForeign("domain", "state");
  private static final Keys SINK =
      Keys.of("accepted", "write_mode").withUnbuilt("rejected").withForeign("archive");
  private static final Keys ACCEPTED =
      Keys.of("format", "clickhouse")
          .withUnbuilt("merge")
          .withForeign(
              "path",
              "storage",
              "options",
              "partition_by",
              "partition_spec",
              "iceberg",
              "delta",
              "duckdb");
  private static final Keys TARGET =
      Keys.of("connection", "database", "table", "settings")
          .withUnbuilt("url", "credentials", "publish");
  private static final Keys POLICY =
      Keys.of("severity").withUnbuilt("max_rejected_rows", "max_rejected_ratio", "allow_empty");

  private enum WriteMode {
    APPEND,
    OVERWRITE,
    MERGE_SCD1,
    MERGE_SCD2
  }

  private final ConnectionReader connections;

  EntityReader(ConnectionReader connections) {
    this.connections = connections;
  }

  Entity read(YamlValue value) {
    Section entity = value.section(ENTITY);
    Section sink = entity.require("sink").section(SINK);
    WriteMode mode = sink.choice("write_mode", WriteMode.OVERWRITE);
    // INSERT INTO appends under the other two.
    if (mode == WriteMode.MERGE_SCD1 || mode == WriteMode.MERGE_SCD2) {
      throw sink.require("write_mode").unsupported(Words.of(mode), "Use append");
    }
    return new Entity(
        entity.require("name").name(),
        target(sink.require("accepted").section(ACCEPTED)),
        entity
            .section("policy", POLICY)
            .map(policy -> policy.choice("severity", Severity.ABORT))
            .orElse(Severity.ABORT),
        entity.get("schema").map(SchemaReader::read).orElse(Schema.NONE));
  }

  private Entity.Target target(Section accepted) {
    Optional<YamlValue> format = accepted.get("format");
    if (format.isPresent() && !format.get().text().equalsIgnoreCase("clickhouse")) {
      throw format.get().unsupported("the format " + format.get().text(), "Use clickhouse");
    }
    Section block = accepted.require("clickhouse").section(TARGET);
    YamlValue reference = block.require("connection");
    Set<String> names =
        Maps.filterValues(connections.connections(), EntityReader::isClickHouse).keySet();
    return new Entity.Target(
        Spelling.resolve(reference.text(), names)
            .orElseThrow(() -> reference.unknown("ClickHouse connection", names)),
        block.get("database").map(YamlValue::name),
        block.require("table").name(),
        ConnectionReader.settings(block));
  }

  private static boolean isClickHouse(ConnectionConfig connection) {
    return connection instanceof ConnectionConfig.ClickHouse
        || (connection instanceof ConnectionConfig.Unresolved unresolved
            && unresolved.isClickHouse());
  }
}
