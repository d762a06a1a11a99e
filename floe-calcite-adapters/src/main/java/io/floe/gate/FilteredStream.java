package io.floe.gate;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.RowSelection;
import java.util.BitSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A batch stream that drops the rows which a function marks as unwanted. It owns the resources,
 * which include its input.
 */
public record FilteredStream(BatchStream input, Function<Batch, BitSet> unwanted, Cleanup resources)
    implements BatchStream {
  public static BatchStream of(BatchStream input, Function<Batch, BitSet> unwanted) {
    Cleanup resources = new Cleanup();
    return new FilteredStream(resources.own(input), unwanted, resources);
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      try (Batch batch = input.next();
          BatchBuilder rest = new BatchBuilder()) {
        if (batch == null) {
          return null;
        }
        BitSet rows = unwanted.apply(batch);
        rows.flip(0, batch.rows());
        if (!rows.isEmpty()) {
          RowSelection kept = new RowSelection(rows);
          batch.vectors().forEach(vector -> rest.addRows(vector, kept));
          return rest.finish(kept.count());
        }
      }
    }
  }

  @Override
  public void close() {
    resources.close();
  }
}
