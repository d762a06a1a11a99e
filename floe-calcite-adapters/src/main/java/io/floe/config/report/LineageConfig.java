package io.floe.config.report;

import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/**
 * The {@code lineage} block.
 *
 * @param url with its endpoint
 * @param maxFailures how many events may be lost in a row, before a run sends no more
 * @param parent the scheduler's task that has started this process
 */
public record LineageConfig(
    URI url,
    String namespace,
    Optional<String> apiKey,
    Duration timeout,
    int maxFailures,
    String jobName,
    Optional<URI> producer,
    Optional<Parent> parent) {
  /** A run of a scheduler's job, under the scheduler's own id. */
  public record Parent(String namespace, String job, String run) {}

  /** Without the key. */
  @Override
  public String toString() {
    return url.toString();
  }
}
