package io.floe.load;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.floe.batch.Execution;
import io.floe.config.Entity;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Works on several entities at once, within one {@code floe.memory_limit}. */
record SideBySide(RunContext context, int most) {
  /**
   * The work gets what makes an execution for each of its tries. It must catch the failures that
   * are one entity's alone. Nothing is begun after a cancel.
   */
  void run(List<Entity> entities, BiConsumer<Entity, Supplier<Execution>> work) {
    int threads = Math.min(most, entities.size());
    Queue<Entity> waiting = new ConcurrentLinkedQueue<>(entities);
    if (threads <= 1) {
      drain(waiting, entity -> work.accept(entity, context::newExecution));
      return;
    }
    ExecutorService pool =
        Executors.newFixedThreadPool(
            threads,
            new ThreadFactoryBuilder().setNameFormat("floe-table").setDaemon(true).build());
    try (Execution budget = context.newExecution()) {
      CompletableFuture.allOf(
              Stream.generate(
                      () ->
                          CompletableFuture.runAsync(
                              () ->
                                  drain(
                                      waiting,
                                      entity -> work.accept(entity, () -> budget.oneOf(threads))),
                              pool))
                  .limit(threads)
                  .toArray(CompletableFuture[]::new))
          .join();
    } catch (CompletionException e) {
      throw FloeException.from(requireNonNull(e.getCause()));
    } finally {
      pool.shutdown();
    }
  }

  private void drain(Queue<Entity> waiting, Consumer<Entity> work) {
    for (Entity entity = waiting.poll(); entity != null; entity = waiting.poll()) {
      context.cancellation().check();
      work.accept(entity);
    }
  }
}
