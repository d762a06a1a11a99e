package io.floe.load;

import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.load.task.TaskRunner;
import io.floe.sql.Session;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Runs each task twice in this JVM, one after the other, and reports the second attempt, as Spark
 * does when the first one's answer is lost.
 */
final class ThreadRunner implements TaskRunner {
  /** The tasks of each job. */
  final List<List<String>> jobs = new CopyOnWriteArrayList<>();

  final Map<String, String> environment = new ConcurrentHashMap<>();
  Callable<?> betweenAttempts = () -> true;

  @Override
  public Job submit(String label, List<String> tasks) {
    jobs.add(List.copyOf(tasks));
    Iterator<String> lastFirst = Lists.reverse(List.copyOf(tasks)).iterator();
    return new Job() {
      @Override
      public String next(Cancellation cancellation) {
        String task = lastFirst.next();
        Session.runTask(task, environment);
        assertThatCode(betweenAttempts::call).doesNotThrowAnyException();
        return Session.runTask(task, environment);
      }

      @Override
      public void close() {}
    };
  }

  List<Integer> sizes() {
    return Lists.transform(jobs, List::size);
  }
}
