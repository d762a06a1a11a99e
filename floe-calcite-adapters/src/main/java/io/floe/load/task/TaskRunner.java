package io.floe.load.task;

import io.floe.batch.Cancellation;
import java.util.List;

/** Has other processes run tasks. Several threads may use it. */
public interface TaskRunner {
  /**
   * Each task goes as it is to {@code Session.runTask}, as often as it takes to get an answer.
   *
   * @param label for people who watch the cluster
   */
  Job submit(String label, List<String> tasks);

  /** Some tasks that are under way. Closing it stops those that still run. */
  interface Job extends AutoCloseable {
    /**
     * Waits for an answer. Each task gives one, however many of its attempts have ended. It throws
     * if one cannot.
     */
    String next(Cancellation cancellation);

    @Override
    void close();
  }
}
