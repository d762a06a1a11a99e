package io.floe.spark;

import io.floe.batch.Cancellation;
import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.load.task.TaskRunner;
import io.floe.sql.Session;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.api.java.JavaSparkContext;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * One load's tasks, each a partition of one stage. Spark repeats those that are lost or slow, and
 * reports one answer for each.
 */
final class SparkJob implements TaskRunner.Job {
  /** Each gives an answer, or throws why no more will come. */
  private final BlockingQueue<Supplier<String>> events = new LinkedBlockingQueue<>();

  private final SimpleFutureAction<BoxedUnit> job;

  SparkJob(JavaSparkContext spark, String label, List<String> tasks) {
    // A cancel then interrupts the tasks, which stop their queries.
    spark.setJobGroup(label, label, true);
    Seq<Object> partitions =
        CollectionConverters.asScala(
                IntStream.range(0, tasks.size()).<Object>mapToObj(number -> number).toList())
            .toSeq();
    job =
        spark
            .sc()
            .submitJob(
                spark.parallelize(new ArrayList<>(tasks), tasks.size()).rdd(),
                new Attempt(),
                partitions,
                (partition, answer) -> {
                  events.add(() -> answer);
                  return BoxedUnit.UNIT;
                },
                () -> BoxedUnit.UNIT);
    job.onComplete(
        outcome ->
            outcome.isFailure()
                && events.add(
                    () -> {
                      throw failure(outcome.failed().get());
                    }),
        ExecutionContext.global());
  }

  /** Spark has given up, though the cluster may do better a moment later. */
  static FloeException failure(Throwable cause) {
    return new FloeException(
        ErrorCode.TASK_FAILED,
        "Spark could not run the load's tasks: "
            + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""),
        "See Spark's log for the cause, then run it again",
        new DatabaseFault(0, true, ""));
  }

  @Override
  public String next(Cancellation cancellation) {
    try (Cancellation.Registration unused =
        cancellation.onCancel(
            () ->
                events.add(
                    () -> {
                      throw cancellation.explain(Cancellation.cancelled());
                    }))) {
      return events.take().get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Cancellation.cancelled();
    }
  }

  @Override
  public void close() {
    if (!job.isCompleted()) {
      job.cancel();
    }
  }

  /** What an executor runs. */
  private static final class Attempt extends AbstractFunction1<Iterator<String>, String>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public String apply(Iterator<String> partition) {
      return Session.runTask(partition.next(), System.getenv());
    }
  }
}
