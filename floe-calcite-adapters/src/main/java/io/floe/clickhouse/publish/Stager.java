package io.floe.clickhouse.publish;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.table.WriteRequest;
import java.util.Optional;

/** Staged publication into one {@link Topology.Kind kind} of target. */
interface Stager {
  /** Why a table cannot be staged, and what would mend that. */
  record Obstacle(String reason, String remedy) {}

  /** The flag says whether the load replaces the target's rows, and does not only add to them. */
  Optional<Obstacle> obstacle(WriteRequest request, boolean replaces, Cancellation cancellation);

  Publication open(WriteRequest request, boolean replaces, Publication.Context context);
}
