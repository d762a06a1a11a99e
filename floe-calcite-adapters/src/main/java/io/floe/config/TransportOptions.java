package io.floe.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * The TLS, timeout and compression options of a ClickHouse connection.
 *
 * @param caFile the certificates to trust in place of the JVM's
 * @param timeout the longest wait with no progress
 */
public record TransportOptions(
    Optional<Path> caFile, Duration connectTimeout, Duration timeout, Compression compression) {
  /** The compression of inserted batches and of query results. */
  public enum Compression {
    NONE,
    LZ4,
    ZSTD
  }
}
