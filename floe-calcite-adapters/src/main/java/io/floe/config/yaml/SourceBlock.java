package io.floe.config.yaml;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.floe.config.PartitionSpec;
import io.floe.config.SourceOptions;
import java.time.ZoneOffset;
import java.util.Optional;

/** Reads the keys that {@code odbc} and {@code jdbc} blocks have in common. */
final class SourceBlock {
  static final AllowedKeys KEYS =
      AllowedKeys.of("credentials", "schema", "fetch_size", "time_zone", "profile", "partitions");
  private static final AllowedKeys PARTITION = AllowedKeys.of("column", "count");
  private static final int DEFAULT_FETCH_SIZE = 65_535;
  private static final int MOST_RANGES = 64;

  private enum Profile {
    AUTO,
    GENERIC
  }

  private SourceBlock() {}

  static SourceOptions read(YamlSection block) {
    return new SourceOptions(
        block.get("schema").map(YamlValue::name),
        fetchSize(block).orElse(DEFAULT_FETCH_SIZE),
        block.get("time_zone").map(YamlValue::zone).orElse(ZoneOffset.UTC),
        block.choice("profile", Profile.AUTO) == Profile.GENERIC,
        ImmutableMap.copyOf(
            Maps.transformValues(block.named("partitions"), SourceBlock::partition)));
  }

  static Optional<Integer> fetchSize(YamlSection block) {
    return block.get("fetch_size").map(size -> (int) size.number(1, 10_000_000));
  }

  static PartitionSpec partition(YamlValue value) {
    YamlSection block = value.section(PARTITION);
    return new PartitionSpec(
        block.require("column").name(), (int) block.require("count").number(1, MOST_RANGES));
  }
}
