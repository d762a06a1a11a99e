package io.floe.config.yaml;

import com.google.common.collect.Streams;
import io.floe.config.yaml.tree.YamlEdits;
import io.floe.config.yaml.tree.YamlValue;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the columns that the keys of an entity name, and leaves out the keys whose columns a table
 * lacks.
 */
record NamedColumns(YamlValue keys) {
  static final String COLUMNS = "schema.columns";
  static final String MASKS = "pii.columns";
  static final String PRIMARY_KEY = "schema.primary_key";
  private static final List<String> LISTS =
      List.of(
          COLUMNS,
          MASKS,
          "schema.unique_keys",
          "sink.accepted.merge.ignore_columns",
          "sink.accepted.merge.compare_columns");
  private static final String REFERENCES = "schema.references";
  static final String WATERMARK = "watermark.column";

  /** Every name that must be declared, and the watermark's. */
  List<YamlValue> all() {
    return Streams.concat(
            LISTS.stream().flatMap(path -> YamlEdits.items(keys, path).stream()),
            YamlEdits.items(keys, PRIMARY_KEY).stream(),
            YamlEdits.find(keys, WATERMARK).stream())
        .flatMap(NamedColumns::namesIn)
        .toList();
  }

  /** The names under which the source must have them. */
  List<String> inSource() {
    return Stream.concat(
            all().stream(),
            YamlEdits.items(keys, REFERENCES).stream()
                .flatMap(item -> YamlEdits.find(item, "columns").stream())
                .flatMap(NamedColumns::namesIn))
        .map(name -> sourceOf(name.text()))
        .distinct()
        .toList();
  }

  List<YamlValue> masked() {
    return YamlEdits.items(keys, MASKS).stream().flatMap(NamedColumns::namesIn).toList();
  }

  /** Its entry under {@code schema.columns}. */
  Optional<YamlValue> entryOf(String name) {
    return YamlEdits.items(keys, COLUMNS).stream()
        .filter(entry -> namesIn(entry).anyMatch(own -> own.text().equalsIgnoreCase(name)))
        .findFirst();
  }

  String sourceOf(String name) {
    return entryOf(name)
        .flatMap(entry -> YamlEdits.find(entry, "source"))
        .map(YamlValue::text)
        .orElse(name);
  }

  /** The name that a source's column has in the target. */
  String nameOf(String source) {
    return all().stream()
        .map(YamlValue::text)
        .filter(name -> !sourceOf(name).equals(name) && sourceOf(name).equalsIgnoreCase(source))
        .findFirst()
        .orElse(source);
  }

  /** Only those keys whose columns pass the test. */
  YamlValue limitedTo(Predicate<String> exists) {
    Predicate<YamlValue> fits = item -> namesIn(item).allMatch(name -> exists.test(name.text()));
    YamlValue rest = YamlEdits.replace(keys, PRIMARY_KEY, key -> Optional.of(key).filter(fits));
    for (String path : LISTS) {
      rest =
          YamlEdits.replace(
              rest,
              path,
              list ->
                  Optional.of(YamlEdits.at(list, list.list().stream().filter(fits).toList()))
                      .filter(some -> !some.list().isEmpty()));
    }
    rest =
        YamlEdits.replace(
            rest,
            REFERENCES,
            list ->
                Optional.of(
                    YamlEdits.at(
                        list,
                        list.list().stream()
                            .filter(item -> YamlEdits.find(item, "columns").stream().allMatch(fits))
                            .toList())));
    if (YamlEdits.find(rest, MASKS).isEmpty() && !masked().isEmpty()) {
      rest = YamlEdits.without(rest, "pii");
    }
    return YamlEdits.find(keys, WATERMARK).filter(fits.negate()).isPresent()
        ? YamlEdits.without(rest, "watermark", "incremental_mode")
        : rest;
  }

  /** Takes a name, a list of names, or an item that has a name. */
  private static Stream<YamlValue> namesIn(YamlValue item) {
    return item.isMapping() ? YamlEdits.find(item, "name").stream() : item.oneOrMore().stream();
  }
}
