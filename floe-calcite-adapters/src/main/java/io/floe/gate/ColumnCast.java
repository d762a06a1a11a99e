package io.floe.gate;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.Cell;
import io.floe.batch.Cells;
import io.floe.batch.TargetCells;
import io.floe.batch.TargetVectors;
import io.floe.config.Mask;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;

/** One column of a batch, cast to its target's type and masked. A value that failed is NULL. */
final class ColumnCast {
  private final Feed feed;
  private final Optional<FeedReader> reader;
  private final FieldVector vector;
  private final BitSet nulls = new BitSet();
  private final Map<Fit, BitSet> fits = new EnumMap<>(Fit.class);

  /** The vector is borrowed from the batch, or is given to the builder. */
  ColumnCast(
      Feed feed,
      List<String> nullValues,
      Batch batch,
      BatchBuilder owner,
      BufferAllocator allocator) {
    this.feed = feed;
    this.reader = feed.input().map(input -> new FeedReader(feed, nullValues, batch));
    FieldVector source = feed.input().map(input -> batch.vectors().get(input.index())).orElse(null);
    if (source instanceof VarBinaryVector && reader.orElseThrow().changesNothing()) {
      vector = source;
      if (source.getNullCount() > 0) {
        IntStream.range(0, batch.rows()).filter(source::isNull).forEach(nulls::set);
      }
      return;
    }
    vector = owner.add(TargetVectors.field(feed.target()).createVector(allocator));
    TargetVectors.Store store = TargetVectors.allocate(feed.target().type(), vector, batch.rows());
    reader.ifPresentOrElse(
        values -> fill(values, feed.mask().isPresent() ? masking(store) : store, batch.rows()),
        () -> nulls.set(0, batch.rows()));
    vector.setValueCount(batch.rows());
  }

  Feed feed() {
    return feed;
  }

  Optional<FeedReader> reader() {
    return reader;
  }

  FieldVector vector() {
    return vector;
  }

  /** The rows that are NULL before any mask. */
  BitSet nulls() {
    return nulls;
  }

  /** For any fit but the exact one. */
  BitSet rowsThat(Fit fit) {
    return fits.computeIfAbsent(fit, absent -> new BitSet());
  }

  void fail(int row) {
    rowsThat(Fit.FAILED).set(row);
    nulls.set(row);
  }

  /** The values before any mask. */
  Cells cells() {
    return feed.mask().isPresent() && reader.isPresent()
        ? reader.get()::read
        : new TargetCells(feed.target().type(), vector);
  }

  private void fill(FeedReader values, TargetVectors.Store store, int rows) {
    Cell cell = new Cell();
    for (int row = 0; row < rows; row++) {
      Fit fit = values.read(row, cell);
      if (fit != Fit.EXACT) {
        rowsThat(fit).set(row);
      }
      if (cell.form() == Cell.Form.NULL) {
        nulls.set(row);
      } else {
        store.put(row, cell);
      }
    }
  }

  private TargetVectors.Store masking(TargetVectors.Store store) {
    Mask mask = feed.mask().orElseThrow();
    Cast cast = Cast.to(feed.target().type());
    return (row, cell) -> {
      String masked = mask.apply(cell.bytes(), cell.length());
      if (masked == null) {
        return;
      }
      cell.setText(masked);
      if (cast.apply(cell) == Fit.EXACT) {
        store.put(row, cell);
      } else {
        fail(row);
      }
    };
  }
}
