package io.floe.config.yaml;

import io.floe.config.Schema;
import io.floe.config.option.DottedName;
import io.floe.config.option.Severity;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads the rules of a {@code schema} block to which the user gives a name. No two may share one.
 */
final class NamedRulesReader {
  private static final AllowedKeys CHECK = AllowedKeys.of("name", "expression", "severity");
  private static final AllowedKeys REFERENCE =
      AllowedKeys.of("name", "columns", "table", "key", "severity");

  private final YamlSection schema;
  private final Set<String> names =
      new HashSet<>(
          Set.of("not_null", "cast_error", "unique", "precision_loss", "schema_mismatch"));

  /** An assertion is about no single row, and so rejects none. */
  private enum OfAssertion {
    WARN,
    ABORT
  }

  NamedRulesReader(YamlSection schema) {
    this.schema = schema;
  }

  List<Schema.Check> checks() {
    return items("checks", CHECK)
        .map(
            check ->
                new Schema.Check(name(check), check.require("expression").name(), severity(check)))
        .toList();
  }

  List<Schema.Check> assertions() {
    return items("assertions", CHECK)
        .map(
            assertion ->
                new Schema.Check(
                    name(assertion),
                    assertion.require("expression").name(),
                    Optional.of(
                        assertion.choice("severity", OfAssertion.ABORT) == OfAssertion.WARN
                            ? Severity.WARN
                            : Severity.ABORT)))
        .toList();
  }

  List<Schema.Reference> references() {
    return items("references", REFERENCE).map(this::reference).toList();
  }

  private Schema.Reference reference(YamlSection reference) {
    List<String> columns = columns(reference.require("columns"));
    List<String> key = columns(reference.require("key"));
    if (key.size() != columns.size()) {
      throw reference
          .require("key")
          .invalid(
              "the key has %s columns, and the reference %s".formatted(key.size(), columns.size()),
              "List them pair by pair, in the same order");
    }
    YamlValue table = reference.require("table");
    List<String> name = table.located(() -> DottedName.parts(table.name()));
    if (name.size() < 2 || name.size() > 3) {
      throw table.invalid(
          "not a table's whole name",
          "Write <connection>.<table>, or <connection>.<database>.<table>");
    }
    return new Schema.Reference(name(reference), columns, name, key, severity(reference));
  }

  private static List<String> columns(YamlValue list) {
    List<String> columns = list.oneOrMore().stream().map(YamlValue::name).toList();
    if (columns.isEmpty() || Set.copyOf(columns).size() < columns.size()) {
      throw list.invalid("the list is empty, or repeats a column", "List each column once");
    }
    return columns;
  }

  private Stream<YamlSection> items(String key, AllowedKeys keys) {
    return schema.list(key).stream().map(item -> item.section(keys));
  }

  private String name(YamlSection rule) {
    YamlValue name = rule.require("name");
    if (!names.add(name.name())) {
      throw name.invalid("another check or a built-in rule is named " + name.name(), "Rename it");
    }
    return name.name();
  }

  private static Optional<Severity> severity(YamlSection rule) {
    return rule.get("severity").map(severity -> severity.choice(Severity.class));
  }
}
