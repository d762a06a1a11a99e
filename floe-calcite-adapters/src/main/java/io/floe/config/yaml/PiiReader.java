package io.floe.config.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.floe.config.DeclaredType;
import io.floe.config.Mask;
import io.floe.config.Schema;
import io.floe.config.option.Keywords;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.Variables;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads an entity's {@code pii} block into its schema. */
record PiiReader(Credentials credentials) {
  private static final AllowedKeys PII = AllowedKeys.of("columns");
  private static final AllowedKeys COLUMN =
      AllowedKeys.of("name", "strategy", "mask_pattern", "redact_value", "key");

  Schema read(YamlValue value, Schema schema) {
    List<YamlSection> entries =
        value.section(PII).require("columns").list().stream()
            .map(item -> item.section(COLUMN))
            .toList();
    List<String> names =
        SchemaReader.columnList(
            entries.stream().map(entry -> entry.require("name")).toList(),
            schema.columns().stream().map(Schema.Declared::name).toList());
    List<Schema.Declared> columns = new ArrayList<>();
    for (Schema.Declared column : schema.columns()) {
      int entry = names.indexOf(column.name());
      columns.add(
          entry < 0
              ? column
              : column.masked(Optional.of(mask(entries.get(entry), column, schema))));
    }
    return schema.with(List.copyOf(columns));
  }

  private Mask mask(YamlSection entry, Schema.Declared column, Schema schema) {
    YamlValue word = entry.require("strategy");
    if (word.text().equalsIgnoreCase("tokenize")) {
      throw word.unsupported("the strategy tokenize", "Use hash");
    }
    Mask.Strategy strategy = word.choice(Mask.Strategy.class);
    if (schema.keys().stream().anyMatch(key -> key.contains(column.name()))) {
      throw word.invalid(
          "the column " + column.name() + " is unique or part of a key, so it cannot be masked",
          "Take it out of the key, or out of pii");
    }
    if (strategy == Mask.Strategy.NULLIFY && !column.nullable()) {
      throw word.invalid(
          "nullify cannot go with nullable: false", "Make the column nullable, or use redact");
    }
    if (strategy != Mask.Strategy.NULLIFY
        && strategy != Mask.Strategy.DROP
        && column.type() != DeclaredType.STRING) {
      throw word.invalid(
          Keywords.of(strategy)
              + " needs a string column, but "
              + column.name()
              + " is "
              + Keywords.of(column.type()),
          "Declare it as string, or use nullify or drop");
    }
    if (strategy != Mask.Strategy.REDACT) {
      entry.forbid(List.of("redact_value"), "redact_value belongs to the strategy redact");
    }
    if (strategy != Mask.Strategy.HASH) {
      entry.forbid(List.of("key"), "key belongs to the strategy hash");
    }
    if (strategy != Mask.Strategy.MASK) {
      entry.forbid(List.of("mask_pattern"), "mask_pattern belongs to the strategy mask");
      return new Mask(
          strategy,
          entry.get("redact_value").map(YamlValue::text).orElse("[REDACTED]"),
          hash(entry));
    }
    YamlValue pattern = entry.require("mask_pattern");
    if (!Mask.hasToken(pattern.text())) {
      throw pattern.invalid(
          "the pattern has no {firstN} or {lastN}", "Write it as '****{last4}', or use redact");
    }
    return new Mask(strategy, pattern.text());
  }

  /** A key that is left empty is refused, since a plain hash would silently take its place. */
  private Supplier<HashFunction> hash(YamlSection entry) {
    YamlValue key = entry.entries().get("key");
    return key == null
        ? Hashing::sha256
        : Variables.deferringUnset(
            () -> {
              String secret = key.isNull() ? "" : credentials.secret(key);
              if (secret.isBlank()) {
                throw key.invalid("the key is empty", "Give it a long random secret, or remove it");
              }
              return Hashing.hmacSha256(secret.getBytes(UTF_8));
            });
  }
}
