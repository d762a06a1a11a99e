package io.floe.gate.key;

import io.floe.batch.BufferView;
import java.util.function.LongUnaryOperator;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The slots of a hash table, in Arrow memory, so that keys count against the budget, not the heap.
 */
final class LongTable implements AutoCloseable {
  private final BufferAllocator allocator;
  private ArrowBuf data;
  private BufferView values;

  LongTable(BufferAllocator allocator) {
    this.allocator = allocator;
    this.data = allocator.getEmpty();
    this.values = BufferView.of(data);
  }

  /** Spreads a key's bits, so that neighbouring keys do not crowd a hash table. */
  static long scramble(long key) {
    long mixed = (key ^ (key >>> 32)) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    return mixed ^ (mixed >>> 32);
  }

  long capacity() {
    return values.size() / Long.BYTES;
  }

  long get(long index) {
    return values.getLong(index);
  }

  void set(long index, long value) {
    values.setLong(index, value);
  }

  /** Doubles a hash table with linear probing, in which zero is an empty slot. */
  void rehash(LongUnaryOperator hash) {
    try (ArrowBuf old = swapForLarger()) {
      long mask = capacity() - 1;
      BufferView earlier = BufferView.of(old);
      for (long index = 0; index < old.capacity() / Long.BYTES; index++) {
        long value = earlier.getLong(index);
        if (value != 0) {
          long slot = hash.applyAsLong(value) & mask;
          while (get(slot) != 0) {
            slot = (slot + 1) & mask;
          }
          set(slot, value);
        }
      }
    }
  }

  @Override
  public void close() {
    data.close();
  }

  private ArrowBuf swapForLarger() {
    ArrowBuf old = data;
    data = allocator.buffer(Math.max(1024, 2 * old.capacity()));
    data.setZero(0, data.capacity());
    values = BufferView.of(data);
    return old;
  }
}
