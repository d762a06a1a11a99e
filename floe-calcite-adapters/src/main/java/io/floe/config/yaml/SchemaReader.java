package io.floe.config.yaml;

import io.floe.config.DeclaredType;
import io.floe.config.NameStyle;
import io.floe.config.Schema;
import io.floe.config.option.Keywords;
import io.floe.config.sync.Evolution;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.error.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads an entity's {@code schema} block. */
final class SchemaReader {
  private static final AllowedKeys SCHEMA =
      AllowedKeys.of(
          "columns",
          "primary_key",
          "unique_keys",
          "references",
          "checks",
          "assertions",
          "mismatch",
          "normalize_columns",
          "schema_evolution");
  private static final AllowedKeys EVOLUTION = AllowedKeys.of("mode", "on_incompatible");
  private static final AllowedKeys COLUMN =
      AllowedKeys.of(
              "name",
              "type",
              "nullable",
              "unique",
              "source",
              "trim",
              "format",
              "decimal_separator",
              "grouping_separator",
              "null_values",
              "out_of_range")
          .withForeign("width");
  private static final AllowedKeys MISMATCH = AllowedKeys.of("missing_columns", "extra_columns");
  private static final AllowedKeys NORMALIZE = AllowedKeys.of("enabled", "strategy");

  private enum OnIncompatible {
    FAIL
  }

  private enum OnMissingColumn {
    FILL_NULLS,
    REJECT_FILE
  }

  private enum OnExtra {
    IGNORE,
    REJECT_FILE
  }

  private final YamlSection schema;
  private final Map<String, YamlSection> columns = new LinkedHashMap<>();

  private SchemaReader(YamlSection schema) {
    this.schema = schema;
    for (YamlValue item : schema.list("columns")) {
      YamlSection column = item.section(COLUMN);
      YamlValue name = column.require("name");
      if (columns.put(name.name(), column) != null) {
        throw name.invalid("the column " + name.name() + " is declared twice", "Keep one");
      }
    }
  }

  static Schema read(YamlValue value) {
    return new SchemaReader(value.section(SCHEMA)).read();
  }

  static Evolution evolution(YamlValue value) {
    YamlSection evolution = value.section(SCHEMA).section("schema_evolution", EVOLUTION);
    evolution.choice("on_incompatible", OnIncompatible.FAIL);
    return evolution.choice("mode", Evolution.STRICT);
  }

  /** Names of declared columns, each at most once. */
  static List<String> columnList(List<YamlValue> names, Collection<String> declared) {
    Set<String> listed = new LinkedHashSet<>();
    for (YamlValue item : names) {
      String written = item.text();
      String name = item.located(() -> Spelling.resolve(written, declared)).orElse(written);
      if (!declared.contains(name)) {
        throw item.invalid(
            "the column " + name + " is not declared in schema.columns",
            Spelling.suggest(name, declared));
      }
      if (!listed.add(name)) {
        throw item.invalid("the column " + name + " is repeated", "Keep one");
      }
    }
    return List.copyOf(listed);
  }

  private Schema read() {
    List<String> primaryKey = schema.get("primary_key").map(this::key).orElse(List.of());
    List<Schema.Declared> declared = new ArrayList<>();
    List<List<String>> unique = new ArrayList<>();
    columns.forEach(
        (name, column) -> {
          if (primaryKey.contains(name) && column.flag("nullable", false)) {
            throw column
                .require("nullable")
                .invalid("a primary key column cannot be nullable", "Remove nullable: true");
          }
          YamlValue written = column.require("type");
          DeclaredType type =
              DeclaredType.parse(written.text())
                  .orElseThrow(() -> written.unknown("type", Keywords.all(DeclaredType.class)));
          declared.add(
              new Schema.Declared(
                  name,
                  type,
                  column.flag("nullable", true),
                  column.flag("trim", false),
                  ValueFormatReader.read(column, type),
                  column.get("source").map(YamlValue::name),
                  Optional.empty()));
          if (column.flag("unique", false)) {
            unique.add(List.of(name));
          }
        });
    // As in Floe, unique_keys replaces every unique: true.
    List<List<String>> keys = schema.get("unique_keys").map(this::keys).orElse(unique);
    NamedRulesReader named = new NamedRulesReader(schema);
    List<Schema.Check> checks = named.checks();
    return new Schema(
        List.copyOf(declared),
        primaryKey,
        keys.stream().distinct().filter(key -> !key.equals(primaryKey)).toList(),
        named.references(),
        checks,
        named.assertions(),
        matching());
  }

  private Schema.Matching matching() {
    YamlSection normalize = schema.section("normalize_columns", NORMALIZE);
    NameStyle style = normalize.choice("strategy", NameStyle.SNAKE_CASE);
    YamlSection mismatch = schema.section("mismatch", MISMATCH);
    return new Schema.Matching(
        normalize.flag("enabled", false) ? style : NameStyle.NONE,
        mismatch.choice("missing_columns", OnMissingColumn.FILL_NULLS)
            == OnMissingColumn.REJECT_FILE,
        mismatch.choice("extra_columns", OnExtra.IGNORE) == OnExtra.REJECT_FILE);
  }

  private List<List<String>> keys(YamlValue value) {
    if (value.list().isEmpty()) {
      throw value.invalid("the list is empty", "List at least one key, or remove it");
    }
    return value.list().stream().map(this::key).toList();
  }

  private List<String> key(YamlValue value) {
    if (value.list().isEmpty()) {
      throw value.invalid("the key is empty", "List at least one column, or remove it");
    }
    return columnList(value.list(), columns.keySet());
  }
}
