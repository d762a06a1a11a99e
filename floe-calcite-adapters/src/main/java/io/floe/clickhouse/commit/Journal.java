package io.floe.clickhouse.commit;

import java.util.List;

/** Where a publication writes down its steps, so that a later run can finish it. */
@FunctionalInterface
public interface Journal {
  /**
   * Comes before each request that may change a table, and returns once the steps would survive a
   * crash. A publication that cannot be finished later has no steps.
   */
  void store(List<Step> steps);
}
