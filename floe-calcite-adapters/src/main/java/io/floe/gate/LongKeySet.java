package io.floe.gate;

import org.apache.arrow.memory.BufferAllocator;

/**
 * An exact set of 64-bit keys. Ascending keys are kept as ranges, so a table that is read in key
 * order costs almost nothing; the others go into a hash table.
 */
final class LongKeySet implements AutoCloseable {
  /** Beyond this many, ranges would only slow down the keys that do not ascend. */
  private static final long MOST_RANGES = 1 << 16;

  /** The first and last key of each range. */
  private final LongTable ranges;

  private final LongTable slots;
  private long rangeCount;
  private long hashed;
  private boolean hasZero;
  private long highest = Long.MIN_VALUE;

  LongKeySet(BufferAllocator allocator) {
    ranges = new LongTable(allocator);
    slots = new LongTable(allocator);
  }

  /** Returns false if the key was there. */
  boolean add(long key) {
    if (key <= highest) {
      return !isInRanges(key) && addHashed(key);
    }
    highest = key;
    if (rangeCount > 0 && ranges.get(2 * rangeCount - 1) == key - 1) {
      ranges.set(2 * rangeCount - 1, key);
      return true;
    }
    if (rangeCount == MOST_RANGES) {
      return addHashed(key);
    }
    if (2 * rangeCount == ranges.capacity()) {
      ranges.extend();
    }
    ranges.set(2 * rangeCount, key);
    ranges.set(2 * rangeCount + 1, key);
    rangeCount++;
    return true;
  }

  @Override
  public void close() {
    ranges.close();
    slots.close();
  }

  private boolean isInRanges(long key) {
    long low = 0;
    long high = rangeCount - 1;
    while (low <= high) {
      long middle = (low + high) >>> 1;
      if (key < ranges.get(2 * middle)) {
        high = middle - 1;
      } else if (key > ranges.get(2 * middle + 1)) {
        low = middle + 1;
      } else {
        return true;
      }
    }
    return false;
  }

  private boolean addHashed(long key) {
    if (key == 0) {
      boolean fresh = !hasZero;
      hasZero = true;
      return fresh;
    }
    if (hashed >= slots.capacity() / 4 * 3) {
      slots.rehash(LongTable::scramble);
    }
    long mask = slots.capacity() - 1;
    long slot = LongTable.scramble(key) & mask;
    for (long held = slots.get(slot); held != 0; held = slots.get(slot)) {
      if (held == key) {
        return false;
      }
      slot = (slot + 1) & mask;
    }
    slots.set(slot, key);
    hashed++;
    return true;
  }
}
