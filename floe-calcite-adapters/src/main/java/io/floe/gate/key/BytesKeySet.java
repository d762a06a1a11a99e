package io.floe.gate.key;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** An exact set of byte strings: the keys in pages of Arrow memory, and a hash table over them. */
final class BytesKeySet implements AutoCloseable {
  private static final int PAGE_BITS = 18;
  private static final int PLACE_BITS = 38;
  private static final long PLACE_MASK = (1L << PLACE_BITS) - 1;

  private final BufferAllocator allocator;
  private final List<ArrowBuf> pages = new ArrayList<>();

  /**
   * A slot holds part of a key's hash in its high bits, and the key's page and offset in the low
   * ones.
   */
  private final LongTable slots;

  private final CRC32C checksum = new CRC32C();
  private byte[] stored = new byte[64];
  private long count;
  private long pageFill = 1 << PAGE_BITS;

  BytesKeySet(BufferAllocator allocator) {
    this.allocator = allocator;
    this.slots = new LongTable(allocator);
  }

  /** Returns false if the key, the first bytes of the array, was there. */
  boolean add(byte[] bytes, int length) {
    if (count >= slots.capacity() / 4 * 3) {
      slots.rehash(this::hashOfStored);
    }

    long hash = hash(bytes, length);
    long slot = slotOf(hash, bytes, length);
    if (slots.get(slot) != 0) {
      return false;
    }
    slots.set(slot, tagOf(hash) | store(bytes, length));
    count++;
    return true;
  }

  boolean contains(byte[] bytes, int length) {
    return count > 0 && slots.get(slotOf(hash(bytes, length), bytes, length)) != 0;
  }

  @Override
  public void close() {
    slots.close();
    pages.forEach(ArrowBuf::close);
  }

  /** The top bit keeps a slot from being zero. */
  private static long tagOf(long hash) {
    return (hash & ~PLACE_MASK) | Long.MIN_VALUE;
  }

  /** Where the key is, or the empty slot that it would take. */
  private long slotOf(long hash, byte[] bytes, int length) {
    long mask = slots.capacity() - 1;
    long slot = hash & mask;
    for (long held = slots.get(slot); held != 0; held = slots.get(slot)) {
      if ((held & ~PLACE_MASK) == tagOf(hash)
          && load(held) == length
          && Arrays.equals(stored, 0, length, bytes, 0, length)) {
        break;
      }
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private long hash(byte[] bytes, int length) {
    checksum.reset();
    checksum.update(bytes, 0, length);
    return LongTable.scramble(checksum.getValue() + 1);
  }

  private long hashOfStored(long slot) {
    int length = load(slot);
    return hash(stored, length);
  }

  /** Copies a key into {@link #stored}, and returns its length. */
  private int load(long slot) {
    ArrowBuf page = pages.get((int) ((slot & PLACE_MASK) >>> PAGE_BITS));
    long offset = slot & ((1 << PAGE_BITS) - 1);
    int length = page.getInt(offset);
    if (stored.length < length) {
      stored = new byte[length];
    }
    page.getBytes(offset + Integer.BYTES, stored, 0, length);
    return length;
  }

  private long store(byte[] bytes, int length) {
    long size = (long) Integer.BYTES + length;
    if (pageFill + size > 1 << PAGE_BITS) {
      pages.add(allocator.buffer(Math.max(1 << PAGE_BITS, size)));
      pageFill = 0;
    }
    ArrowBuf page = pages.get(pages.size() - 1);
    page.setInt(pageFill, length);
    page.setBytes(pageFill + Integer.BYTES, bytes, 0, length);
    long place = ((long) (pages.size() - 1) << PAGE_BITS) | pageFill;
    pageFill += size;
    return place;
  }
}
