package io.floe.config.report;

import io.floe.config.sync.TimeSpan;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * The {@code report} block.
 *
 * @param path the ledger's folder. Beside a ledger in ClickHouse it may be absent, and gets only
 *     Floe's reports
 * @param retention absent if runs are kept
 */
public record ReportConfig(
    Optional<Path> path, Optional<InClickHouse> clickHouse, Optional<TimeSpan> retention) {
  /**
   * A ledger in a ClickHouse database.
   *
   * @param lease how long a run may be silent before it counts as dead
   */
  public record InClickHouse(String connection, String database, Duration lease) {}
}
