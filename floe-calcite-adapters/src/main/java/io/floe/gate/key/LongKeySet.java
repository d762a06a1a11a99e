package io.floe.gate.key;

import io.floe.batch.BufferView;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * An exact set of 64-bit keys. Where they lie close together, as a sequence's do in any order and
 * with gaps, a key costs a bit in a page, and a full page nothing. The others go into a hash table.
 */
final class LongKeySet implements AutoCloseable {
  private static final int PAGE_BITS = 16;
  private static final int PAGE_KEYS = 1 << PAGE_BITS;

  /** A page is worth its memory if it gets this many keys. */
  private static final int DENSE = 1024;

  private final BufferAllocator allocator;
  private final Map<Long, Page> pages = new HashMap<>();
  private final LongTable slots;
  private long offered;
  private long hashed;
  private boolean hasZero;

  /**
   * The keys that share all but their lowest bits. Some that came before it may be in the hash
   * table.
   */
  private static final class Page {
    private final ArrowBuf buffer;
    private final BufferView words;
    private int count;

    Page(ArrowBuf buffer) {
      this.buffer = buffer.setZero(0, buffer.capacity());
      this.words = BufferView.of(buffer);
    }

    boolean has(long key) {
      return count == PAGE_KEYS || (words.getLong(wordOf(key)) & 1L << key) != 0;
    }

    private static int wordOf(long key) {
      return (int) (key & (PAGE_KEYS - 1)) / Long.SIZE;
    }

    boolean add(long key) {
      if (has(key)) {
        return false;
      }
      int word = wordOf(key);
      words.setLong(word, words.getLong(word) | 1L << key);
      if (++count == PAGE_KEYS) {
        buffer.close();
      }
      return true;
    }

    void close() {
      if (count < PAGE_KEYS) {
        buffer.close();
      }
    }
  }

  LongKeySet(BufferAllocator allocator) {
    this.allocator = allocator;
    this.slots = new LongTable(allocator);
  }

  /** Adds the integers of that width in those rows, and returns the rows whose key was there. */
  BitSet addAll(BufferView keys, int width, BitSet rows) {
    BitSet repeated = new BitSet();
    offered += rows.cardinality();
    for (int start = rows.nextSetBit(0), end; start >= 0; start = rows.nextSetBit(end)) {
      end = rows.nextClearBit(start);
      addRun(keys, width, start, end, rows.length() - DENSE, repeated);
    }
    return repeated;
  }

  boolean contains(long key) {
    Page page = pages.isEmpty() ? null : pages.get(key >> PAGE_BITS);
    return (page != null && page.has(key)) || isHashed(key);
  }

  @Override
  public void close() {
    pages.values().forEach(Page::close);
    slots.close();
  }

  private void addRun(
      BufferView keys, int width, int start, int end, int lastToLookAhead, BitSet repeated) {
    Page page = null;
    long number = 0;
    for (int row = start; row < end; row++) {
      long key = keys.get(row, width);
      if (page == null || key >> PAGE_BITS != number) {
        number = key >> PAGE_BITS;
        page =
            pageFor(
                number,
                row < lastToLookAhead
                    && keys.get((long) row + DENSE, width) >> PAGE_BITS == number);
      }
      if (page == null ? !addHashed(key) : isHashed(key) || !page.add(key)) {
        repeated.set(row);
      }
    }
  }

  /** Whatever the keys are, pages take no more than eight bytes for each. */
  private @Nullable Page pageFor(long number, boolean seemsDense) {
    if (seemsDense && pages.size() < offered / DENSE) {
      return pages.computeIfAbsent(
          number, absent -> new Page(allocator.buffer(PAGE_KEYS / Byte.SIZE)));
    }
    return pages.isEmpty() ? null : pages.get(number);
  }

  private boolean isHashed(long key) {
    return key == 0 ? hasZero : hashed > 0 && slots.get(slotOf(key)) == key;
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
    long slot = slotOf(key);
    if (slots.get(slot) == key) {
      return false;
    }
    slots.set(slot, key);
    hashed++;
    return true;
  }

  /** Where the key is, or the empty slot that it would take. */
  private long slotOf(long key) {
    long mask = slots.capacity() - 1;
    long slot = LongTable.scramble(key) & mask;
    for (long held = slots.get(slot); held != 0 && held != key; held = slots.get(slot)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
