package io.floe.gate.key;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * A batch stream that reads ahead and buffers batches, so that one query of the target looks up the
 * keys of many. The first lookup is for one batch, so that a load which must abort does so at once.
 * It owns its input.
 */
public final class KeyLookahead implements BatchStream {
  private static final int GROWTH = 16;

  /** ClickHouse holds a lookup's keys in memory. */
  private static final long MOST_ROWS = 4 << 20;

  private final BatchStream input;
  private final List<KeyLookup> lookups;
  private final BufferAllocator allocator;
  private final Queue<Batch> held = new ArrayDeque<>();
  private long mostBatches = 1;
  private boolean ended;

  public KeyLookahead(BatchStream input, List<KeyLookup> lookups, BufferAllocator allocator) {
    this.input = input;
    this.lookups = lookups;
    this.allocator = allocator;
  }

  @Override
  public @Nullable Batch next() {
    if (held.isEmpty() && hold()) {
      // The rest is for keys, and for the other stages.
      long room = allocator.getHeadroom() / 3;
      long start = allocator.getAllocatedMemory();
      while (!ended
          && held.size() < mostBatches
          && allocator.getAllocatedMemory() - start < room
          && held.stream().mapToLong(Batch::rows).sum() < MOST_ROWS) {
        hold();
      }
      mostBatches = Math.min(GROWTH * mostBatches, 4096);
    }
    return held.poll();
  }

  @Override
  public void close() {
    try (input) {
      held.forEach(Batch::close);
    }
  }

  /** Reads one more batch. Returns whether the target must be asked about it. */
  private boolean hold() {
    Batch batch = ended ? null : input.next();
    ended = batch == null;
    boolean asks = false;
    if (batch != null) {
      held.add(batch);
      for (KeyLookup lookup : lookups) {
        asks |= lookup.lookAhead(batch);
      }
    }
    return asks;
  }
}
