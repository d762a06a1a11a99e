package io.floe.batch;

import java.util.List;
import org.apache.arrow.vector.FieldVector;

/** Some rows, column by column. Whoever receives a batch closes it. */
public record Batch(List<FieldVector> vectors, int rows) implements AutoCloseable {
  @Override
  public void close() {
    vectors.forEach(FieldVector::close);
  }
}
