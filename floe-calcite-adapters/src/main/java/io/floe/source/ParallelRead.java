package io.floe.source;

import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.ReadAhead;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Runs several queries at once, on one snapshot if the database can share it. It takes a batch of
 * each in turn, so that the same rows give the same batches, as a deduplication token needs.
 */
public final class ParallelRead implements BatchStream {
  private final Cleanup resources;
  private final Cleanup snapshot;
  private final Queue<ReadAhead> turns = new ArrayDeque<>();
  private int unheard;

  /**
   * With the flag it waits for each query's first rows, so that none is given unless all could
   * start.
   */
  public ParallelRead(
      Source source, List<SourceQuery> queries, boolean awaitsAll, Execution execution) {
    Execution readers = execution.sharedAmong(queries.size());
    try (Cleanup opening = new Cleanup()) {
      snapshot = opening.own(new Cleanup());
      Source shared =
          Snapshot.of(source, Lists.transform(queries, SourceQuery::sql), execution)
              .<Source>map(snapshot::own)
              .orElse(source);
      for (SourceQuery query : queries) {
        turns.add(
            opening.own(
                new ReadAhead("fetch", () -> shared.read(query, Map.of(), readers), readers)));
        // Each close must be preceded by this.
        opening.own(readers.cancellation()::cancel);
      }
      if (awaitsAll) {
        turns.forEach(ReadAhead::awaitNext);
      }
      unheard = queries.size();
      resources = opening.handOver();
    }
  }

  @Override
  public @Nullable Batch next() {
    while (!turns.isEmpty()) {
      // Its transaction was needed only until every reader had joined it.
      if (unheard == 0) {
        snapshot.close();
      }
      ReadAhead reader = turns.remove();
      Batch batch = reader.next();
      unheard = Math.max(0, unheard - 1);
      if (batch != null) {
        turns.add(reader);
        return batch;
      }
    }
    return null;
  }

  @Override
  public void close() {
    resources.close();
  }
}
