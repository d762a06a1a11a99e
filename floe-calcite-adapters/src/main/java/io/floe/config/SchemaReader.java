package io.floe.config;

import io.floe.error.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads an entity's {@code schema} block. */
final class SchemaReader {
  private static final Keys SCHEMA =
      Keys.of("columns", "primary_key", "unique_keys")
          .withUnbuilt("checks", "mismatch", "normalize_columns")
          .withForeign("schema_evolution");
  private static final Keys COLUMN =
      Keys.of("name", "type", "nullable", "unique")
          .withUnbuilt("source", "trim")
          .withForeign("width");

  private final Section schema;
  private final Map<String, Section> columns = new LinkedHashMap<>();

  private SchemaReader(Section schema) {
    this.schema = schema;
    for (YamlValue item : schema.list("columns")) {
      Section column = item.section(COLUMN);
      YamlValue name = column.require("name");
      if (columns.put(name.name(), column) != null) {
        throw name.invalid("the column " + name.name() + " is declared twice", "Keep one");
      }
    }
  }

  static Schema read(YamlValue value) {
    return new SchemaReader(value.section(SCHEMA)).read();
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
          declared.add(
              new Schema.Declared(
                  name, type(column.require("type")), column.flag("nullable", true)));
          if (column.flag("unique", false)) {
            unique.add(List.of(name));
          }
        });
    // As in Floe, unique_keys replaces every unique: true.
    List<List<String>> keys = schema.get("unique_keys").map(lists -> keys(lists)).orElse(unique);
    return new Schema(
        List.copyOf(declared),
        primaryKey,
        keys.stream().distinct().filter(key -> !key.equals(primaryKey)).toList());
  }

  private static DeclaredType type(YamlValue value) {
    if (value.text().equalsIgnoreCase("time")) {
      throw value.unsupported("the type time", "Declare the column as string");
    }
    return DeclaredType.parse(value.text())
        .orElseThrow(() -> value.unknown("type", Words.all(DeclaredType.class)));
  }

  private List<List<String>> keys(YamlValue value) {
    if (value.list().isEmpty()) {
      throw value.invalid("the list is empty", "List at least one key, or remove it");
    }
    return value.list().stream().map(this::key).toList();
  }

  private List<String> key(YamlValue value) {
    List<String> key = new ArrayList<>();
    for (YamlValue part : value.list()) {
      String name = part.text();
      if (!columns.containsKey(name)) {
        throw part.invalid(
            "the column " + name + " is not declared in schema.columns",
            Spelling.suggest(name, columns.keySet()));
      }
      if (key.contains(name)) {
        throw part.invalid("the column " + name + " is repeated", "Keep one");
      }
      key.add(name);
    }
    if (key.isEmpty()) {
      throw value.invalid("the key is empty", "List at least one column, or remove it");
    }
    return List.copyOf(key);
  }
}
