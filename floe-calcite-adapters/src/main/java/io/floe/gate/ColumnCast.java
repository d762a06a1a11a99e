package io.floe.gate;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.Cell;
import io.floe.batch.CellOrder;
import io.floe.batch.Cells;
import io.floe.batch.TargetCells;
import io.floe.batch.TargetVectors;
import io.floe.batch.Vectors;
import io.floe.config.Mask;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;

/** One column of a batch, cast to its target's type and masked. A value that failed is NULL. */
final class ColumnCast {
  private final Feed feed;
  private final Optional<FeedReader> reader;
  private final FieldVector vector;
  private final BitSet nulls = new BitSet();
  private final int rows;
  private final Map<Fit, BitSet> fits = new EnumMap<>(Fit.class);

  /** The vector is borrowed from the batch, or is given to the builder. */
  ColumnCast(
      Feed feed,
      List<String> nullValues,
      Batch batch,
      BatchBuilder owner,
      BufferAllocator allocator) {
    this.feed = feed;
    this.rows = batch.rows();
    this.reader = feed.input().map(input -> new FeedReader(feed, nullValues, batch));
    FieldVector source = feed.input().map(input -> batch.vectors().get(input.index())).orElse(null);
    if (source instanceof VarBinaryVector && reader.orElseThrow().changesNothing()) {
      vector = source;
      nulls.or(Vectors.nulls(source));
      return;
    }
    vector = owner.add(TargetVectors.field(feed.target()).createVector(allocator));
    if (source != null && BulkCast.fill(feed, reader.orElseThrow(), source, vector)) {
      nulls.or(Vectors.nulls(source));
      return;
    }
    TargetVectors.Store store = TargetVectors.allocate(feed.target().type(), vector, batch.rows());
    reader.ifPresentOrElse(
        values -> fill(values, feed.mask().isPresent() ? masking(store) : store),
        () -> nulls.set(0, batch.rows()));
    vector.setValueCount(batch.rows());
  }

  static BitSet rowsWithoutNull(List<ColumnCast> parts, int rows) {
    BitSet whole = new BitSet(rows);
    whole.set(0, rows);
    parts.forEach(part -> whole.andNot(part.nulls));
    return whole;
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

  /** The rows whose value is above the bound, for a side of 1, or below it, for -1. */
  BitSet rowsBeyond(Cell bound, int side) {
    Cells values = cells();
    Cell cell = new Cell();
    BitSet found = new BitSet(rows);
    for (int row = nulls.nextClearBit(0); row < rows; row = nulls.nextClearBit(row + 1)) {
      values.read(row, cell);
      if (Integer.signum(CellOrder.compare(cell, bound)) == side) {
        found.set(row);
      }
    }
    return found;
  }

  private void fill(FeedReader values, TargetVectors.Store store) {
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
