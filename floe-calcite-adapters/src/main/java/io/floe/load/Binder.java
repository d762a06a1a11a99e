package io.floe.load;

import io.floe.batch.Execution;
import io.floe.config.Entity;

/** The first step of a load: turns an entity into a plan, by asking its source and its target. */
@FunctionalInterface
public interface Binder {
  /** Loads no row and changes nothing. The plan must then run in the same execution. */
  LoadPlan bind(Entity entity, Execution execution);
}
