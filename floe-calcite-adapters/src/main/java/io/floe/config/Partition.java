package io.floe.config;

/** How a table or a query is split into ranges that are read at once. */
public record Partition(String column, int count) {
  private static final AllowedKeys KEYS = AllowedKeys.of("column", "count");
  private static final int MOST_RANGES = 64;

  static Partition read(YamlValue value) {
    YamlSection block = value.section(KEYS);
    return new Partition(
        block.require("column").name(), (int) block.require("count").number(1, MOST_RANGES));
  }
}
