package io.floe.batch;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import io.floe.type.Column;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over the rows of a batch stream, as arrays of the Java objects that {@link RowReader}
 * gives. It owns the stream.
 */
public final class BatchRows extends AbstractIterator<@Nullable Object[]> implements AutoCloseable {
  private final List<Column> columns;
  private final BatchStream batches;
  private final boolean givesSpecials;
  private final Cleanup current = new Cleanup();
  private Iterator<@Nullable Object[]> rows = Collections.emptyIterator();

  public BatchRows(List<Column> columns, BatchStream batches) {
    this(columns, batches, false);
  }

  /** With the flag, a row may hold a {@link io.floe.type.SpecialValue}. */
  public BatchRows(List<Column> columns, BatchStream batches, boolean givesSpecials) {
    this.givesSpecials = givesSpecials;
    this.columns = columns;
    this.batches = batches;
  }

  @Override
  protected @Nullable Object @Nullable [] computeNext() {
    while (!rows.hasNext()) {
      current.close();
      Batch batch = batches.next();
      if (batch == null) {
        return endOfData();
      }
      RowReader reader = new RowReader(columns, current.own(batch));
      rows =
          Iterators.transform(
              IntStream.range(0, batch.rows()).iterator(),
              row -> {
                @Nullable Object[] values = new Object[columns.size()];
                Arrays.setAll(
                    values,
                    column ->
                        givesSpecials ? reader.getOrSpecial(row, column) : reader.get(row, column));
                return values;
              });
    }
    return rows.next();
  }

  @Override
  public void close() {
    try (batches) {
      current.close();
    }
  }
}
