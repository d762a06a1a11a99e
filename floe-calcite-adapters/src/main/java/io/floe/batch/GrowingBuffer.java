package io.floe.batch;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** An Arrow buffer that grows as it is filled, and starts anew each time its contents are taken. */
final class GrowingBuffer implements AutoCloseable {
  /** One huge value must not size the buffers after it. */
  private static final long MOST_REMEMBERED = 16 << 20;

  private final BufferAllocator allocator;
  private ArrowBuf buffer;
  private BufferView view;
  private long lastSize = 64;

  GrowingBuffer(BufferAllocator allocator) {
    this.allocator = allocator;
    this.buffer = allocator.getEmpty();
    this.view = BufferView.of(buffer);
  }

  /** Grows the buffer to at least that size, keeping its contents, and returns its memory. */
  BufferView reserve(long size) {
    if (size > view.size()) {
      grow(size);
    }
    return view;
  }

  /** Gives the buffer, of which that much is used, to the caller. The next starts at that size. */
  ArrowBuf take(long used) {
    ArrowBuf taken = buffer;
    buffer = allocator.getEmpty();
    view = BufferView.of(buffer);
    lastSize = Math.min(used, MOST_REMEMBERED);
    return taken;
  }

  @Override
  public void close() {
    take(0).close();
  }

  private void grow(long size) {
    ArrowBuf larger =
        allocator.buffer(Math.max(size, Math.max(lastSize, view.size() + view.size() / 2)));
    BufferView.of(larger).copyFrom(0, view, 0, view.size());
    buffer.close();
    buffer = larger;
    view = BufferView.of(larger);
  }
}
