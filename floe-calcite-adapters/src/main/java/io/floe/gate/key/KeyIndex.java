package io.floe.gate.key;

import com.google.common.math.IntMath;
import io.floe.batch.BufferView;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;

/** The keys that a load has seen so far, in Arrow memory. */
public final class KeyIndex implements AutoCloseable {
  private final LongKeySet numbers;
  private final BytesKeySet others;
  private ByteBuffer key = ByteBuffer.allocate(64);

  public KeyIndex(BufferAllocator allocator) {
    this.numbers = new LongKeySet(allocator);
    this.others = new BytesKeySet(allocator);
  }

  /**
   * Adds the keys in those rows, where no part is NULL. Returns the rows whose key came earlier.
   */
  public BitSet addAll(List<FieldVector> parts, BitSet rows) {
    int width = widthAsNumber(parts);
    if (width > 0) {
      return numbers.addAll(BufferView.of(parts.get(0).getDataBuffer()), width, rows);
    }
    BitSet repeated = new BitSet();
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      encode(parts, row);
      if (!others.add(key.array(), key.position())) {
        repeated.set(row);
      }
    }
    return repeated;
  }

  /** Those of the rows whose keys it has. */
  public BitSet findAmong(List<FieldVector> parts, BitSet rows) {
    int width = widthAsNumber(parts);
    BufferView values = BufferView.of(parts.get(0).getDataBuffer());
    BitSet found = new BitSet();
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      if (width == 0) {
        encode(parts, row);
      }
      if (width == 0
          ? others.contains(key.array(), key.position())
          : numbers.contains(values.get(row, width))) {
        found.set(row);
      }
    }
    return found;
  }

  @Override
  public void close() {
    numbers.close();
    others.close();
  }

  /**
   * Joins the parts' stored bytes, with text after its length so that parts cannot run together.
   */
  private void encode(List<FieldVector> parts, int row) {
    key.clear();
    for (int i = 0; i < parts.size(); i++) {
      BufferView data = BufferView.of(parts.get(i).getDataBuffer());
      if (parts.get(i) instanceof BaseFixedWidthVector fixed) {
        append(data, (long) row * fixed.getTypeWidth(), fixed.getTypeWidth(), false);
      } else {
        BufferView offsets = BufferView.of(parts.get(i).getOffsetBuffer());
        int start = offsets.getInt(row);
        append(data, start, offsets.getInt(row + 1L) - start, i < parts.size() - 1);
      }
    }
  }

  private void append(BufferView data, long start, int length, boolean withLength) {
    if (key.remaining() < length + Integer.BYTES) {
      key = ByteBuffer.allocate(2 * key.capacity() + length).put(key.flip());
    }
    if (withLength) {
      key.putInt(length);
    }
    data.copyTo(start, key.array(), key.position(), length);
    key.position(key.position() + length);
  }

  /** Zero unless the key is one integer of up to 64 bits. */
  private static int widthAsNumber(List<FieldVector> parts) {
    return parts.size() == 1
            && parts.get(0) instanceof BaseFixedWidthVector fixed
            && fixed.getTypeWidth() <= Long.BYTES
            && IntMath.isPowerOfTwo(fixed.getTypeWidth())
        ? fixed.getTypeWidth()
        : 0;
  }
}
