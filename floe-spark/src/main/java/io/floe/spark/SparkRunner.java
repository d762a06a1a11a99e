package io.floe.spark;

import io.floe.load.task.TaskRunner;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/**
 * Runs each load's tasks as one job. It starts Spark with the first, so a run that loads nothing
 * asks for no executor.
 */
final class SparkRunner implements TaskRunner, AutoCloseable {
  private @Nullable JavaSparkContext spark;

  @Override
  public Job submit(String label, List<String> tasks) {
    try {
      return new SparkJob(context(), label, tasks);
    } catch (Exception e) {
      // Scala declares no exception.
      throw SparkJob.failure(e);
    }
  }

  @Override
  public synchronized void close() {
    if (spark != null) {
      spark.stop();
    }
  }

  private synchronized JavaSparkContext context() {
    if (spark == null) {
      spark =
          new JavaSparkContext(
              SparkContext.getOrCreate(new SparkConf().setIfMissing("spark.app.name", "floe")));
    }
    return spark;
  }
}
