package io.floe.config;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code odbc} and {@code jdbc} connections have in common.
 *
 * @param fetchSize the most rows in one batch
 * @param zone of the timestamps that carry none
 * @param generic whether it gets the generic profile, whatever database its driver names
 * @param partitions by a table's name as it is written, which may have its schema in front
 */
public record SourceOptions(
    Optional<String> schema,
    int fetchSize,
    ZoneId zone,
    boolean generic,
    Map<String, Partition> partitions) {
  static final AllowedKeys KEYS =
      AllowedKeys.of("credentials", "schema", "fetch_size", "time_zone", "profile", "partitions");
  private static final int DEFAULT_FETCH_SIZE = 65_535;

  private enum Profile {
    AUTO,
    GENERIC
  }

  static SourceOptions read(YamlSection block) {
    return new SourceOptions(
        block.get("schema").map(YamlValue::name),
        fetchSize(block).orElse(DEFAULT_FETCH_SIZE),
        block.get("time_zone").map(YamlValue::zone).orElse(ZoneOffset.UTC),
        block.choice("profile", Profile.AUTO) == Profile.GENERIC,
        ImmutableMap.copyOf(Maps.transformValues(block.named("partitions"), Partition::read)));
  }

  static Optional<Integer> fetchSize(YamlSection block) {
    return block.get("fetch_size").map(size -> (int) size.number(1, 10_000_000));
  }
}
