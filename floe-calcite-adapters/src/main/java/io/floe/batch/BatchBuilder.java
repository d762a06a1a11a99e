package io.floe.batch;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/** Owns the vectors of a batch until it is finished, so that a failure frees them. */
public final class BatchBuilder implements AutoCloseable {
  private final List<FieldVector> vectors = new ArrayList<>();

  /** Starts with an empty vector for each encoding. */
  public static BatchBuilder of(List<VectorEncoding> encodings, BufferAllocator allocator) {
    BatchBuilder builder = new BatchBuilder();
    for (VectorEncoding encoding : encodings) {
      // Small, since Arrow's default would cost a wide table megabytes for a single row.
      builder.add(encoding.newVector(allocator)).setInitialCapacity(64);
    }
    return builder;
  }

  public <V extends FieldVector> V add(V vector) {
    vectors.add(vector);
    return vector;
  }

  public FieldVector vector(int column) {
    return vectors.get(column);
  }

  /** Adds the listed rows of a vector. They are shared, not copied, if they are all its rows. */
  public void addRows(FieldVector source, RowSelection rows) {
    if (rows.count() == source.getValueCount()) {
      addShared(source);
    } else {
      rows.copy(source, addLike(source));
    }
  }

  /** Adds all the rows of a vector, sharing its memory. */
  public void addShared(FieldVector source) {
    Vectors.share(source, addLike(source));
  }

  /** A row that was never set is NULL. */
  public Batch finish(int rows) {
    vectors.forEach(vector -> vector.setValueCount(rows));
    Batch batch = new Batch(List.copyOf(vectors), rows);
    vectors.clear();
    return batch;
  }

  @Override
  public void close() {
    vectors.forEach(FieldVector::close);
  }

  private FieldVector addLike(FieldVector model) {
    return add(model.getField().createVector(model.getAllocator()));
  }
}
