package io.floe.load;

import io.floe.ledger.RunRecord;
import io.floe.load.plan.LoadPlan;
import java.util.List;
import java.util.Optional;

/** Is told how a run goes. Several threads may call it, and it never fails a load. */
public interface RunListener {
  RunListener NONE = new RunListener() {};

  /** Comes again if the load starts again. */
  default void started(RunRecord load) {}

  /** The plan is absent if the load could not be bound. */
  default void ended(RunRecord load, Optional<LoadPlan> plan) {}

  /** Comes once, also if no load has started. */
  default void runEnded(List<RunRecord> loads) {}
}
