package io.floe.ledger;

import io.floe.clickhouse.staging.StagingLog;
import java.util.List;

/**
 * Writes one statement's run, of one entity or several, into a {@link Ledger}. Several threads may
 * use it. One that opens no entity only notes staging tables, and is no run.
 */
public interface RunLog extends StagingLog {
  /** What goes into each record, by which a reader tells whether this run still lives. */
  String lease();

  /** Throws if another run has taken the id meanwhile. */
  EntityLog open(RunRecord record);

  /** Takes the entities' last records. From then on, the run no longer counts as living. */
  void end(List<RunRecord> records);
}
