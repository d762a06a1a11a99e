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
    if (parts.size() == 1
        && parts.get(0) instanceof BaseFixedWidthVector fixed
        && fixed.getTypeWidth() <= Long.BYTES
        && IntMath.isPowerOfTwo(fixed.getTypeWidth())) {
      return numbers.addAll(BufferView.of(fixed.getDataBuffer()), fixed.getTypeWidth(), rows);
    }
    BitSet repeated = new BitSet();
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      if (!addEncoded(parts, row)) {
        repeated.set(row);
      }
    }
    return repeated;
  }

  @Override
  public void close() {
    numbers.close();
    others.close();
  }

  /**
   * Joins the parts' stored bytes, with text after its length so that parts cannot run together.
   */
  private boolean addEncoded(List<FieldVector> parts, int row) {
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
    return others.add(key.array(), key.position());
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
}
