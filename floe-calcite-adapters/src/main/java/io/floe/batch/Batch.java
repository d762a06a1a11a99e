package io.floe.batch;

import java.util.BitSet;
import java.util.List;
import org.apache.arrow.vector.FieldVector;

/** A batch of rows, as one Arrow vector for each column. Whoever receives a batch closes it. */
public record Batch(List<FieldVector> vectors, int rows) implements AutoCloseable {
  @Override
  public void close() {
    vectors.forEach(FieldVector::close);
  }

  /** A copy of those rows. It shares their memory if they are all the rows. */
  public Batch filter(BitSet kept) {
    RowSelection selection = new RowSelection(kept);
    try (BatchBuilder some = new BatchBuilder()) {
      vectors.forEach(vector -> some.addRows(vector, selection));
      return some.finish(selection.count());
    }
  }

  /** Those columns, which share their memory with these. */
  public Batch select(List<Integer> columns) {
    try (BatchBuilder narrow = new BatchBuilder()) {
      columns.forEach(column -> narrow.addShared(vectors.get(column)));
      return narrow.finish(rows);
    }
  }
}
