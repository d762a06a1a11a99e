package io.floe.source.odbc;

import io.floe.batch.BufferView;
import io.floe.batch.ColumnAppender;
import io.floe.source.FetchFormat;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The native buffers of one column of text or bytes for a block of rows. Their width follows the
 * values that come.
 */
final class BoundColumn implements AutoCloseable {
  private static final int FIRST_WIDTH = 128;
  private static final int MOST_WIDTH = 8192;

  private final int index;
  private final short type;
  private final BufferAllocator allocator;
  private ArrowBuf values;
  private ArrowBuf indicators;
  private int width;
  private int nextWidth = FIRST_WIDTH;

  BoundColumn(int index, FetchFormat format, BufferAllocator allocator) {
    this.index = index;
    this.allocator = allocator;
    this.values = allocator.getEmpty();
    this.indicators = allocator.getEmpty();
    this.type = Odbc.typeOf(format);
  }

  /** The bytes that one row of the next block takes. */
  int nextRowBytes() {
    return nextWidth + Long.BYTES;
  }

  void bind(OdbcStatement statement, int rows) {
    width = nextWidth;
    values = atLeast(values, (long) rows * width);
    indicators = atLeast(indicators, (long) rows * Long.BYTES);
    if (!statement.bind(index, type, values.memoryAddress(), width, indicators.memoryAddress())) {
      throw statement.failure("SQLBindCol");
    }
  }

  /** The values' whole size, also where the buffer holds only their start. */
  long sizeOf(int from, int count) {

    BufferView lengths = BufferView.of(indicators);
    long size = (long) count * Integer.BYTES;
    for (int row = from; row < from + count; row++) {
      size += Math.max(0, lengths.getLong(row));
    }
    return size;
  }

  void copy(
      int from,
      int count,
      ColumnAppender target,
      TextDecoder text,
      OdbcStatement statement,
      ValueReader whole) {
    BufferView data = BufferView.of(values);
    BufferView lengths = BufferView.of(indicators);
    int fitting = width - ValueReader.terminatorOf(type);
    int cut = 0;
    for (int row = from; row < from + count; row++) {
      long length = lengths.getLong(row);
      if (length == Odbc.NULL_DATA) {
        target.addNull();
      } else if (length >= 0 && length <= fitting) {
        add(data, (long) row * width, (int) length, target, text);
      } else { // A cut value's row still has the status of success: only its length tells.
        statement.position(row);
        int wholeLength = whole.read(index, type);
        add(BufferView.of(whole.buffer()), 0, wholeLength, target, text);
        cut++;
      }
    }
    // A rare long value is cheaper to fetch twice than to make room for in every row.
    if (cut > count / 32) {
      nextWidth = Math.min(MOST_WIDTH, 4 * width);
    }
  }

  @Override
  public void close() {
    values.close();
    indicators.close();
  }

  private void add(
      BufferView source, long start, int length, ColumnAppender target, TextDecoder text) {
    text.append(index, source, start, length, target);
    target.endRow();
  }

  private ArrowBuf atLeast(ArrowBuf buffer, long size) {
    if (buffer.capacity() >= size) {
      return buffer;
    }
    ArrowBuf larger = allocator.buffer(size);
    buffer.close();
    return larger;
  }
}
