package io.floe.config.yaml.tree;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A YAML mapping whose keys have been checked, with typed access to its values. A key with no value
 * counts as absent.
 */
public record YamlSection(YamlValue self, Map<String, YamlValue> entries) {
  public Optional<YamlValue> get(String key) {
    return Optional.ofNullable(entries.get(key)).filter(value -> !value.isNull());
  }

  public YamlValue require(String key) {
    return get(key).orElseThrow(() -> self.invalid(key + " is missing", "Add it"));
  }

  /** A nested mapping, which is empty if the key is absent. */
  public YamlSection section(String key, AllowedKeys keys) {
    return get(key).map(value -> value.section(keys)).orElse(new YamlSection(self, Map.of()));
  }

  public String name(String key, String otherwise) {
    return get(key).map(YamlValue::name).orElse(otherwise);
  }

  public List<YamlValue> list(String key) {
    return get(key).map(YamlValue::list).orElse(List.of());
  }

  public Map<String, YamlValue> named(String key) {
    return get(key).map(YamlValue::entries).orElse(Map.of());
  }

  public boolean flag(String key, boolean otherwise) {
    return get(key).map(YamlValue::flag).orElse(otherwise);
  }

  public <E extends Enum<E>> E choice(String key, E otherwise) {
    return get(key).map(value -> value.choice(otherwise.getDeclaringClass())).orElse(otherwise);
  }

  /** Refuses keys that are valid in this mapping, but not beside its other ones. */
  public void forbid(Collection<String> keys, String reason) {
    for (String key : keys) {
      if (get(key).isPresent()) {
        throw require(key).invalid(reason, "Remove it");
      }
    }
  }
}
