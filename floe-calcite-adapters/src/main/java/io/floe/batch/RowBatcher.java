package io.floe.batch;

import io.floe.type.CellText;
import io.floe.type.Column;
import io.floe.type.MixedValues;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarBinaryVector;
import org.jspecify.annotations.Nullable;

/** Packs rows of Java objects, as {@link RowReader} gives them, into batches. */
public final class RowBatcher implements BatchStream {
  private final List<Column> columns;
  private final List<VectorEncoding> encodings;
  private final MixedValues mixed = new MixedValues();
  private final Iterator<@Nullable Object[]> rows;
  private final Runnable closer;
  private final Execution execution;

  public RowBatcher(
      List<Column> columns,
      Iterator<@Nullable Object[]> rows,
      Runnable closer,
      Execution execution) {
    this.columns = columns;
    this.encodings = encodings(columns);
    this.rows = rows;
    this.closer = closer;
    this.execution = execution;
  }

  public static List<VectorEncoding> encodings(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                switch (column.type().kind()) {
                  case BOOLEAN, INTEGER -> VectorEncoding.LONG;
                  case FLOAT -> VectorEncoding.DOUBLE;
                  case DECIMAL, TEXT, BINARY, DATE, TIMESTAMP, TIME -> VectorEncoding.BYTES;
                })
        .toList();
  }

  /** Stores one value in a vector of its {@link VectorEncoding}, and returns its size. */
  public static int store(@Nullable Object value, FieldVector vector, int row) {
    if (value == null) {
      return Long.BYTES;
    }
    if (vector instanceof BigIntVector longs) {
      longs.setSafe(row, toLong(value));
    } else if (vector instanceof Float8Vector doubles) {
      doubles.setSafe(row, ((Number) value).doubleValue());
    } else {
      byte[] bytes = CellText.toBytes(value);
      ((VarBinaryVector) vector).setSafe(row, bytes);
      return Integer.BYTES + bytes.length;
    }
    return Long.BYTES;
  }

  @Override
  public @Nullable Batch next() {
    try (BatchBuilder batch = BatchBuilder.of(encodings, execution.allocator())) {
      int count = 0;
      long bytes = 0;
      while (count < execution.batchRows() && bytes < execution.batchBytes() && rows.hasNext()) {
        execution.cancellation().check();
        @Nullable Object[] row = rows.next();
        for (int column = 0; column < encodings.size(); column++) {
          Object value = row[column];
          bytes +=
              store(
                  value != null && columns.get(column).type().isMixed() ? mixed.pack(value) : value,
                  batch.vector(column),
                  count);
        }
        count++;
      }
      execution.cancellation().check();
      return count == 0 ? null : batch.finish(count);
    }
  }

  @Override
  public void close() {
    closer.run();
  }

  private static long toLong(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    return ((Number) value).longValue();
  }
}
