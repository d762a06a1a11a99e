package io.floe.config.yaml.tree;

import io.floe.error.Spelling;
import java.util.List;
import java.util.stream.Stream;

/**
 * The keys that a YAML mapping may have, and those that get a specific error.
 *
 * @param foreign Floe's keys for files and storages, for which this driver has no use
 */
public record AllowedKeys(List<String> valid, List<String> foreign) {
  public static AllowedKeys of(String... valid) {
    return new AllowedKeys(List.of(valid), List.of());
  }

  public AllowedKeys withForeign(String... keys) {
    return new AllowedKeys(valid, List.of(keys));
  }

  public void check(String key, YamlValue value) {

    if (foreign.contains(key)) {
      throw value.unsupported(
          "Floe's key " + key, "This driver loads databases and has no use for it: remove it");
    }
    if (key.equals("settings") && !valid.contains(key)) {
      throw value.invalid("settings apply to ClickHouse only", "Move them into a clickhouse block");
    }
    if (!valid.contains(key)) {
      throw value.invalid("unknown key " + key, Spelling.suggest(key, valid));
    }
  }

  public AllowedKeys plus(String... keys) {
    return new AllowedKeys(Stream.concat(valid.stream(), Stream.of(keys)).toList(), foreign);
  }
}
