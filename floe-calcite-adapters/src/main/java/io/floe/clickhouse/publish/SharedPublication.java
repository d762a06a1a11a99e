package io.floe.clickhouse.publish;

import java.util.List;

/**
 * A publication whose batches other processes can send. The load makes the models and adopts the
 * shares. Each attempt at a task sends to a publication of its own, which is never begun or
 * published.
 */
public interface SharedPublication extends Publication {
  /** For {@link PublishStrategy#openForTask}. */
  List<TaskModels> newModels();

  /**
   * Ends an attempt that has sent all its batches. What it has staged is no longer its own to
   * discard.
   */
  TaskShare handOver();

  /** Takes one share for each task, in their order. */
  void adopt(List<TaskShare> shares);
}
