package io.floe.cli;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The arguments of {@code floe run}, and the CALL statement that they make.
 *
 * @param entities none for all
 */
record RunRequest(
    String runId,
    List<String> entities,
    Optional<String> loadKey,
    boolean dryRun,
    boolean fullRefresh) {
  /** A run id like the driver's own, but known before the call, so that the run can be watched. */
  static String newId() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replace(':', '-')
        + "-"
        + UUID.randomUUID().toString().substring(0, 8);
  }

  String sql() {
    return "CALL floe.run(%s) SETTINGS floe.run_id = ?%s%s%s"
        .formatted(
            String.join(", ", Collections.nCopies(entities.size(), "?")),
            loadKey.isPresent() ? ", floe.load_key = ?" : "",
            dryRun ? ", floe.dry_run = true" : "",
            fullRefresh ? ", floe.full_refresh = true" : "");
  }

  void bind(PreparedStatement call) throws SQLException {
    int position = 0;
    for (String entity : entities) {
      call.setString(++position, entity);
    }
    call.setString(++position, runId);
    if (loadKey.isPresent()) {
      call.setString(++position, loadKey.get());
    }
  }
}
