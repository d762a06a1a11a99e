package io.floe.config.yaml;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.floe.config.PartitionSpec;
import io.floe.config.SourceOptions;
import io.floe.config.SourceProfiles;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.error.Spelling;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the keys that {@code odbc} and {@code jdbc} blocks have in common. */
final class SourceBlock {
  static final AllowedKeys KEYS =
      AllowedKeys.of(
          "credentials",
          "schema",
          "fetch_size",
          "time_zone",
          "profile",
          "connect_timeout",
          "partitions");
  private static final AllowedKeys PARTITION = AllowedKeys.of("column", "count");
  private static final int DEFAULT_FETCH_SIZE = 65_535;
  private static final int MOST_RANGES = 64;
  private static final String AUTO = "auto";

  private SourceBlock() {}

  static SourceOptions read(YamlSection block, SourceProfiles profiles) {
    return new SourceOptions(
        block.get("schema").map(YamlValue::name),
        fetchSize(block).orElse(DEFAULT_FETCH_SIZE),
        block.get("time_zone").map(YamlValue::zone).orElse(ZoneOffset.UTC),
        block
            .get("profile")
            .map(value -> profile(value, profiles))
            .filter(name -> !name.equals(AUTO)),
        block.get("connect_timeout").map(YamlValue::duration).orElse(Duration.ofSeconds(10)),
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

  private static String profile(YamlValue value, SourceProfiles profiles) {
    List<String> names = Stream.concat(Stream.of(AUTO), profiles.names().stream()).toList();
    return Spelling.resolve(value.text().strip(), names)
        .orElseThrow(() -> value.unknown("value", names));
  }
}
