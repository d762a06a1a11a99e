package io.floe.config.yaml;

import io.floe.config.ConnectionConfig;
import io.floe.config.Entity;
import io.floe.config.EntityRules;
import io.floe.config.MergeOptions;
import io.floe.config.OutOfRange;
import io.floe.config.Schema;
import io.floe.config.Sink;
import io.floe.config.WriteMode;
import io.floe.config.option.Keywords;
import io.floe.config.option.Option;
import io.floe.config.option.Options;
import io.floe.config.option.OverwriteScope;
import io.floe.config.option.Severity;
import io.floe.config.sync.Evolution;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.Variables;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.error.Spelling;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Reads one item of {@code entities}. */
record EntityReader(ConnectionReader connections) {
  private static final AllowedKeys ENTITY =
      AllowedKeys.of(
              "name",
              "source",
              "sink",
              "policy",
              "schema",
              "pii",
              "incremental_mode",
              "watermark",
              "metadata")
          .withForeign("domain", "state");
  private static final AllowedKeys SOURCE =
      AllowedKeys.of("format", "odbc", "jdbc", "sql", "path", "cast_mode", "options")
          .withForeign("storage");
  private static final AllowedKeys SOURCE_OPTIONS =
      AllowedKeys.of("null_values", "out_of_range")
          .withForeign(
              "header",
              "separator",
              "encoding",
              "recursive",
              "glob",
              "json_mode",
              "sheet",
              "header_row",
              "data_row",
              "row_tag",
              "namespace",
              "value_tag");

  private static final AllowedKeys POLICY =
      AllowedKeys.of(
          "severity",
          "max_rejected_rows",
          "max_rejected_ratio",
          "allow_empty",
          "replay",
          "max_deleted_ratio");
  private static final AllowedKeys SQL = AllowedKeys.of("query");
  private static final List<String> FORMATS = List.of("odbc", "jdbc", "sql");

  private enum CastMode {
    STRICT,
    COERCE
  }

  /** A block's format in lower case, which must be one of those given. */
  static Optional<String> format(YamlSection block, String... formats) {
    return block
        .get("format")
        .map(
            value ->
                Spelling.resolve(value.text(), List.of(formats))
                    .orElseThrow(
                        () ->
                            value.unsupported(
                                "the format " + value.text(),
                                "Use " + String.join(" or ", formats))));
  }

  Entity read(YamlValue value) {
    YamlSection block = value.section(ENTITY);
    Entity entity =
        read(value, query(block.section("source", SOURCE), block.require("name").name()));
    if (!entity.sink().merge().deletes().areApplied()) {
      block
          .section("policy", POLICY)
          .forbid(
              List.of("max_deleted_ratio"),
              "max_deleted_ratio needs sink.accepted.merge.on_missing: delete or mark");
    } else if (entity.query().map(Entity.Query::varies).orElse(true)) {
      throw block
          .require("sink")
          .invalid(
              entity.query().isEmpty()
                  ? "on_missing needs the entity's own query, which tells the keys that the source has"
                  : "on_missing cannot go with a ${} variable in the query, since the rows that it leaves out would count as missing",
              "Give the entity a query for all its rows, or remove on_missing");
    }
    return entity;
  }

  /** With that query, whatever its source block says. */
  Entity read(YamlValue value, Optional<Entity.Query> query) {
    YamlSection entity = value.section(ENTITY);
    String name = entity.require("name").name();
    YamlSection source = entity.section("source", SOURCE);
    YamlSection policy = entity.section("policy", POLICY);
    Schema unmasked = entity.get("schema").map(SchemaReader::read).orElse(Schema.NONE);
    Schema schema =
        entity
            .get("pii")
            .map(pii -> new PiiReader(connections.credentials()).read(pii, unmasked))
            .orElse(unmasked);
    BigDecimal mostDeleted =
        policy
            .get("max_deleted_ratio")
            .map(YamlValue::ratio)
            .orElse(MergeOptions.Deletes.NONE.mostRatio());
    Sink sink = new SinkReader(connections, name, schema, mostDeleted).read(entity.require("sink"));
    YamlSection options = source.section("options", SOURCE_OPTIONS);
    EntityRules rules =
        new EntityRules(
            schema,
            source.choice("cast_mode", CastMode.STRICT) == CastMode.COERCE,
            options.list("null_values").stream().map(YamlValue::text).toList(),
            options.choice("out_of_range", OutOfRange.REJECT),
            policy.get("max_rejected_rows").map(rows -> rows.number(0, Long.MAX_VALUE)),
            policy.get("max_rejected_ratio").map(YamlValue::ratio));
    return new Entity(
        name,
        query,
        sink,
        rules,
        entity.get("schema").map(SchemaReader::evolution).orElse(Evolution.STRICT),
        WatermarkReader.read(entity, sink, schema, query.isPresent()),
        policy.flag("replay", false),
        sink.accepted().options().overriddenBy(options(policy, sink.mode(), "entity " + name)),
        entity.get("metadata").map(YamlValue::plain));
  }

  private Optional<Entity.Query> query(YamlSection source, String entity) {
    Optional<String> format =
        format(source, FORMATS.toArray(String[]::new))
            .or(() -> FORMATS.stream().filter(key -> source.get(key).isPresent()).findFirst());
    if (format.isEmpty()) {
      source.forbid(List.of("path"), "this driver reads databases, not files");
      return Optional.empty();
    }
    source.forbid(
        FORMATS.stream().filter(key -> !key.equals(format.get())).toList(),
        "the source's format is " + format.get());
    Optional<ConnectionConfig.Kind> kind =
        Keywords.parse(ConnectionConfig.Kind.class, format.get());
    YamlSection block =
        source
            .require(format.get())
            .section(
                kind.map(
                        known ->
                            ConnectionReader.keysOf(known).plus("connection", "query", "partition"))
                    .orElse(SQL));
    YamlValue query = block.require("query");
    if (query.literal().isBlank()) {
      throw query.invalid(
          "the query is blank",
          kind.isPresent() ? "Write a SELECT in the source's own dialect" : "Write a SELECT");
    }
    boolean varies = Variables.varies(query.literal());
    Optional<String> path = source.get("path").map(YamlValue::text);
    return Optional.of(
        kind.isEmpty()
            ? new Entity.OwnQuery(Variables.deferringUnset(query::text), varies, path)
            : new Entity.NativeQuery(
                format.get(),
                connections.of(kind.get(), block, entity),
                Variables.deferringUnset(query::text),
                varies,
                SourceBlock.fetchSize(block),
                block.get("partition").map(SourceBlock::partition),
                path));
  }

  private static Options options(YamlSection policy, WriteMode mode, String origin) {
    Options options =
        mode == WriteMode.OVERWRITE_PARTITIONS
            ? Options.NONE.with(
                Option.OVERWRITE.name(), Keywords.of(OverwriteScope.PARTITIONS), origin)
            : Options.NONE;
    if (policy.get("severity").isPresent()) {
      Severity severity = policy.require("severity").choice(Severity.class);
      options = options.with(Option.SEVERITY.name(), Keywords.of(severity), origin);
    }
    if (policy.get("allow_empty").isPresent()) {
      boolean allowed = policy.require("allow_empty").flag();
      options = options.with(Option.ALLOW_EMPTY.name(), String.valueOf(allowed), origin);
    }
    return options;
  }
}
