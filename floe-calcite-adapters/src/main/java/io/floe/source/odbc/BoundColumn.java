package io.floe.source.odbc;

import io.floe.source.Wire;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVectorHelper;

/** One column's native buffers for a block of rows. Their width follows the values that come. */
final class BoundColumn implements AutoCloseable {
  private static final int FIRST_WIDTH = 128;
  private static final int MOST_WIDTH = 8192;

  private final int index;
  private final short type;
  private final BufferAllocator allocator;
  private ArrowBuf values;
  private ArrowBuf indicators;
  private int width;
  private int nextWidth;

  BoundColumn(int index, Wire wire, BufferAllocator allocator) {
    this.index = index;
    this.allocator = allocator;
    this.values = allocator.getEmpty();
    this.indicators = allocator.getEmpty();
    this.type = Odbc.typeOf(wire);
    this.nextWidth = isFixed() ? Long.BYTES : wire == Wire.ASCII ? 40 : FIRST_WIDTH;
  }

  /** The bytes that one row of the next block takes. */
  int nextRowBytes() {
    return nextWidth + Long.BYTES;
  }

  void bind(OdbcStatement statement, int rows) {
    width = nextWidth;
    values = atLeast(values, (long) rows * width);
    indicators = atLeast(indicators, (long) rows * Long.BYTES);
    statement.bind(index, type, values, width, indicators);
  }

  /** The value's whole size, also where the buffer holds only its start. */
  long sizeOf(int row) {
    return isFixed() ? Long.BYTES : Math.max(0, indicator(row)) + Integer.BYTES;
  }

  void copyFixed(int from, int count, BaseFixedWidthVector vector, int to) {
    while (vector.getValueCapacity() < to + count) {
      vector.reAlloc();
    }
    vector.getDataBuffer().setBytes(to * 8L, values, from * 8L, count * 8L);
    for (int i = 0; i < count; i++) {
      if (indicator(from + i) != Odbc.NULL_DATA) {
        BitVectorHelper.setBit(vector.getValidityBuffer(), to + i);
      }
    }
  }

  void copyBytes(
      int from,
      int count,
      BytesAppender target,
      WideText text,
      OdbcStatement statement,
      WholeValues whole) {
    int fitting = width - WholeValues.terminatorOf(type);
    int cut = 0;
    for (int row = from; row < from + count; row++) {
      long length = indicator(row);
      if (length >= 0 && length <= fitting) {
        append(values, (long) row * width, (int) length, target, text);
      } else if (length != Odbc.NULL_DATA) {
        // A cut value's row still has the status of success: only its length tells.
        statement.position(row);
        int wholeLength = whole.read(index, type);
        append(whole.buffer(), 0, wholeLength, target, text);
        cut++;
      }
      target.endRow(length == Odbc.NULL_DATA);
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

  private void append(
      ArrowBuf source, long start, int length, BytesAppender target, WideText text) {
    if (type == Odbc.C_WCHAR) {
      text.append(source, start, length, target);
    } else {
      target.append(source, start, length);
    }
  }

  private boolean isFixed() {
    return type == Odbc.C_SBIGINT || type == Odbc.C_DOUBLE;
  }

  private long indicator(int row) {
    return indicators.getLong(row * 8L);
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
