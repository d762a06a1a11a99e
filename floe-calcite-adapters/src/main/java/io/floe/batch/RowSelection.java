package io.floe.batch;

import java.util.BitSet;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;

/**
 * A subset of a batch's rows, which it can copy from one vector to another. Consecutive rows are
 * copied together, since most rows are usually kept.
 */
public final class RowSelection {
  private final BitSet rows;
  private final int count;

  /** The first row of each run, and the row after it. */
  private final int[] runs;

  public RowSelection(BitSet rows) {
    this.rows = rows;
    this.count = rows.cardinality();
    IntStream.Builder edges = IntStream.builder();
    for (int start = rows.nextSetBit(0), end; start >= 0; start = rows.nextSetBit(end)) {
      end = rows.nextClearBit(start);
      edges.add(start).add(end);
    }
    this.runs = edges.build().toArray();
  }

  public int count() {
    return count;
  }

  /** Maps positions within the selection to row numbers of the batch. */
  public BitSet rowsAt(BitSet places) {
    BitSet found = new BitSet();
    for (int row = rows.nextSetBit(0), place = 0;
        place < places.length();
        row = rows.nextSetBit(row + 1), place++) {
      found.set(row, places.get(place));
    }
    return found;
  }

  /** Fills an empty vector. */
  void copy(FieldVector source, FieldVector target) {
    BitSet nulls = placesOf(Vectors.nulls(source));
    if (source instanceof BaseFixedWidthVector fixed) {
      try (ArrowBuf data = source.getAllocator().buffer((long) count * fixed.getTypeWidth())) {
        copyFixed(BufferView.of(source.getDataBuffer()), fixed.getTypeWidth(), BufferView.of(data));
        Vectors.load(target, count, nulls, data);
      }
      return;
    }
    try (ArrowBuf offsets = source.getAllocator().buffer((count + 1L) * Integer.BYTES);
        ArrowBuf data =
            source
                .getAllocator()
                .buffer(
                    copyOffsets(BufferView.of(source.getOffsetBuffer()), BufferView.of(offsets)))) {
      copyBytes(
          BufferView.of(source.getDataBuffer()),
          BufferView.of(source.getOffsetBuffer()),
          BufferView.of(data));
      Vectors.load(target, count, nulls, offsets, data);
    }
  }

  /** Maps row numbers of the batch to positions within the selection, omitting other rows. */
  private BitSet placesOf(BitSet some) {
    BitSet places = new BitSet();
    int run = 0;
    int before = 0;
    for (int row = some.nextSetBit(0); row >= 0; row = some.nextSetBit(row + 1)) {
      for (; run < runs.length && runs[run + 1] <= row; run += 2) {
        before += runs[run + 1] - runs[run];
      }
      if (run < runs.length && runs[run] <= row) {
        places.set(before + row - runs[run]);
      }
    }
    return places;
  }

  private void copyFixed(BufferView source, long width, BufferView target) {
    long to = 0;
    for (int run = 0; run < runs.length; run += 2) {
      long length = (runs[run + 1] - runs[run]) * width;
      target.copyFrom(to, source, runs[run] * width, length);
      to += length;
    }
  }

  /** Returns the last offset, which is the total size of the values. */
  private int copyOffsets(BufferView source, BufferView target) {
    int to = 0;
    target.setInt(0, 0);
    for (int run = 0; run < runs.length; run += 2) {
      int shift = target.getInt(to) - source.getInt(runs[run]);
      for (int row = runs[run] + 1, last = runs[run + 1]; row <= last; row++) {
        target.setInt(++to, source.getInt(row) + shift);
      }
    }
    return target.getInt(to);
  }

  private void copyBytes(BufferView source, BufferView offsets, BufferView target) {
    long to = 0;
    for (int run = 0; run < runs.length; run += 2) {
      int first = offsets.getInt(runs[run]);
      int length = offsets.getInt(runs[run + 1]) - first;
      target.copyFrom(to, source, first, length);
      to += length;
    }
  }
}
