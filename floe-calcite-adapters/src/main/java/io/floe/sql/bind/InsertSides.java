package io.floe.sql.bind;

import io.floe.batch.Cancellation;
import io.floe.batch.Worker;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A load's target and source, which are looked up at once so that their logins overlap. */
record InsertSides(InsertTarget target, CompletableFuture<InsertSource> planned) {

  /** Throws the target's failure. The source's is kept, so that the target can be judged first. */
  static InsertSides find(
      Supplier<InsertTarget> target, Supplier<InsertSource> source, Cancellation cancellation) {
    CompletableFuture<InsertSource> planned = new CompletableFuture<>();
    try (Worker worker = new Worker("target", cancellation, Optional.empty())) {
      return new InsertSides(
          worker.call(
              target,
              unclaimed -> {},
              () -> {
                var unused = planned.completeAsync(source, Runnable::run);
              }),
          planned);
    }
  }

  InsertSource source() {
    return Worker.join(planned);
  }
}
