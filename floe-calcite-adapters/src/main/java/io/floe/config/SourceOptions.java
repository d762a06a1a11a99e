package io.floe.config;

import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/**
 * The options that {@code odbc} and {@code jdbc} connections have in common.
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
    Map<String, PartitionSpec> partitions) {}
