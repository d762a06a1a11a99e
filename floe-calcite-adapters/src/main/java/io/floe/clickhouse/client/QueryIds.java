package io.floe.clickhouse.client;

import java.util.UUID;

/** Makes the ids of requests, so that a run's can be found in ClickHouse's query log. */
public final class QueryIds {
  /** A run has a thread of its own, which starts all others that work for it. */
  private static final InheritableThreadLocal<String> RUN = new InheritableThreadLocal<>();

  private QueryIds() {}

  /**
   * Gives the run's id to the requests of this thread until it ends, and of those that it starts
   * from now on.
   */
  public static void belongTo(String runId) {
    RUN.set(runId);
  }

  public static String next() {
    String run = RUN.get();
    return "floe-" + (run == null ? "" : run + "-") + UUID.randomUUID();
  }
}
