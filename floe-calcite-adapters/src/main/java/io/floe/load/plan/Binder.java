package io.floe.load.plan;

import io.floe.batch.Execution;
import io.floe.config.Entity;
import java.util.Set;

/** The first step of a load: turns an entity into a plan, by asking its source and its target. */
@FunctionalInterface
public interface Binder {
  /**
   * Loads no row and changes nothing. The plan must then run in the same execution.
   *
   * @param wideDates the columns in which an earlier try found a date that a Date32 cannot hold
   */
  LoadPlan bind(
      Entity entity, LoadPlan.Purpose purpose, Set<String> wideDates, Execution execution);
}
