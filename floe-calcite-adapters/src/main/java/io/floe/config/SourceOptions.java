package io.floe.config;

import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/**
 * The options that {@code odbc} and {@code jdbc} connections have in common.
 *
 * @param fetchSize the most rows in one batch
 * @param zone of the timestamps that carry none
 * @param profile the one that it gets, whatever database its driver names
 * @param partitions by a table's name as it is written, which may have its schema in front
 */
public record SourceOptions(
    Optional<String> schema,
    int fetchSize,
    ZoneId zone,
    Optional<String> profile,
    Duration connectTimeout,
    Map<String, PartitionSpec> partitions) {}
