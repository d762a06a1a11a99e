package io.floe.source.odbc;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.Carrier;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.source.Wire;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of one running query. */
final class OdbcStream implements BatchStream {
  private final List<Carrier> carriers;
  private final int batchRows;
  private final Execution execution;
  private final Interrupter interrupter;
  private final Fetcher fetcher;
  private final Cleanup resources;

  /**
   * Makes the call that starts the query.
   *
   * @param owned holds the connection, and is taken over once the query runs
   * @param elsewhere runs a statement on another connection
   */
  OdbcStream(
      OdbcConnection connection,
      OdbcProfile profile,
      Consumer<OdbcStatement> call,
      List<Wire> wires,
      int batchRows,
      Execution execution,
      Cleanup owned,
      Consumer<String> elsewhere) {
    this.carriers = Wire.carriers(wires);
    this.batchRows = batchRows;
    this.execution = execution;
    // The statement is freed before the buffers that are bound to it.
    Cleanup buffers = owned.own(new Cleanup());
    OdbcStatement statement = owned.own(connection.newStatement());
    String cursor = "floe" + UUID.randomUUID().toString().replace("-", "").substring(0, 24);
    Optional<String> interruption = profile.interruption(cursor);
    if (interruption.isPresent()) {
      statement.nameCursor(cursor);
    }
    interrupter =
        new Interrupter(
            statement, execution.cancellation(), () -> interruption.ifPresent(elsewhere));
    fetcher =
        interrupter.during(
            () -> {
              call.accept(statement);
              return buffers.own(profile.fetcher(statement, wires, execution));
            });
    resources = owned.handOver();
  }

  @Override
  public @Nullable Batch next() {
    try (BatchBuilder batch = BatchBuilder.of(carriers, execution.allocator())) {
      int rows = interrupter.during(() -> fetcher.fill(batch, batchRows));
      // An interrupted driver may report the end of the data.
      execution.cancellation().check();
      return rows == 0 ? null : batch.finish(rows);
    }
  }

  @Override
  public void close() {
    resources.close();
  }
}
