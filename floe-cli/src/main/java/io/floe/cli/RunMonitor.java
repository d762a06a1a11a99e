package io.floe.cli;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.floe.cli.output.EntityRun;
import io.floe.cli.output.Notice;
import io.floe.cli.output.Progress;
import io.floe.cli.output.RunLog;
import io.floe.cli.output.RunResult;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Runs {@code CALL floe.run} on a thread of its own, and meanwhile reports its progress and passes
 * on a cancel.
 *
 * @param tracer is told what was thrown, once the run is over
 */
record RunMonitor(
    ConfigOption config, RunLog log, StopSignals signals, Consumer<Throwable> tracer) {
  /** The driver updates a run's record once a second. */
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  RunResult run(RunRequest request) throws InterruptedException {
    RunResult result = null;
    try (Connection connection = config.connect();
        PreparedStatement call = connection.prepareStatement(request.sql())) {
      Notice.allOf(connection.getWarnings()).forEach(log::warning);
      request.bind(call);
      RunTables tables = new RunTables(connection, request.runId());
      Optional<Throwable> failure = supervise(call, tables);
      log.endProgress();
      Notice.allOf(call.getWarnings()).forEach(log::warning);
      failure.ifPresent(tracer);
      result = new RunResult(List.of(), List.of(), failure.map(Notice::of));
      result = result.withEntities(tables.lastRun());
      if (!result.entities().isEmpty()) {
        result = result.withViolations(tables.violations());
      }
    } catch (SQLException e) {
      tracer.accept(e);
      if (result == null) {
        return RunResult.unstarted(Notice.of(e));
      }
      // A scheduler would repeat a published load, if this changed the exit code.
      log.warning(Notice.of(e));
    }
    return result;
  }

  private Optional<Throwable> supervise(PreparedStatement call, RunTables tables)
      throws SQLException, InterruptedException {
    // Two threads that initialise Calcite's classes at once could deadlock, so one query goes
    // first.
    poll(tables);
    if (signals.received()) {
      throw new SQLException("The run was cancelled before it started.");
    }
    FutureTask<Boolean> load = new FutureTask<>(call::execute);
    new Thread(load, "floe-run").start();
    long polledAt = System.nanoTime();
    while (true) {
      try {
        load.get(StopSignals.CANCEL_INTERVAL.toMillis(), MILLISECONDS);
        return Optional.empty();
      } catch (ExecutionException e) {
        return Optional.of(requireNonNull(e.getCause()));
      } catch (TimeoutException stillRunning) {
        if (signals.received()) {
          call.cancel();
        }
        if (System.nanoTime() - polledAt >= POLL_INTERVAL.toNanos()) {
          polledAt = System.nanoTime();
          log.progress(new Progress(Instant.now(), poll(tables), signals.received()));
        }
      }
    }
  }

  private static List<EntityRun> poll(RunTables tables) {
    try {
      return tables.started();
    } catch (SQLException e) {
      // The load reports a folder that it cannot use, and must not fail for its watcher's sake.
      return List.of();
    }
  }
}
