package io.floe.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * How requests reach ClickHouse.
 *
 * @param caFile the certificates to trust in place of the JVM's
 * @param timeout the longest wait with no progress
 */
public record TransportOptions(
    Optional<Path> caFile, Duration connectTimeout, Duration timeout, Compression compression) {
  /** Of batches and results. */
  public enum Compression {
    NONE,
    LZ4,
    ZSTD
  }
}
