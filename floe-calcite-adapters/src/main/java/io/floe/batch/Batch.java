package io.floe.batch;

import java.util.List;
import org.apache.arrow.vector.FieldVector;

/** A batch of rows, as one Arrow vector for each column. Whoever receives a batch closes it. */
public record Batch(List<FieldVector> vectors, int rows) implements AutoCloseable {
  @Override
  public void close() {
    vectors.forEach(FieldVector::close);
  }

  /** Those columns, which share their memory with these. */
  public Batch select(List<Integer> columns) {
    try (BatchBuilder narrow = new BatchBuilder()) {
      columns.forEach(column -> narrow.addShared(vectors.get(column)));
      return narrow.finish(rows);
    }
  }
}
