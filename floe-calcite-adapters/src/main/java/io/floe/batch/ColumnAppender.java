package io.floe.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.BitSet;
import java.util.function.LongFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/** Builds the Arrow vector of one source column, a value at a time, for one batch after another. */
public final class ColumnAppender implements AutoCloseable {
  public static final int MOST_VALUE_BYTES = 64 << 20;

  private final VectorEncoding usual;
  private final BufferAllocator allocator;
  private final GrowingBuffer values;
  private final GrowingBuffer offsets;
  private final BitSet nulls = new BitSet();
  private VectorEncoding encoding;
  private int rows;
  private int rowStart;
  private int end;

  public ColumnAppender(VectorEncoding encoding, BufferAllocator allocator) {
    this.usual = encoding;
    this.encoding = encoding;
    this.allocator = allocator;
    this.values = new GrowingBuffer(allocator);
    this.offsets = new GrowingBuffer(allocator);
  }

  public static FloeException tooLong() {
    return new FloeException(
        ErrorCode.TOO_LARGE,
        "A value of the source's query is longer than the limit of 64 MB",
        "Leave that column or row out, or shorten the value in a view of the source");
  }

  public boolean takesBytes() {
    return encoding.isBytes();
  }

  public void addNull() {
    nulls.set(rows);
    if (takesBytes()) {
      endRow();
    } else {
      addLong(0);
    }
  }

  /** Adds a long, or the bits of a double. */
  public void addLong(long value) {
    values.reserve((rows + 1L) * Long.BYTES).setLong(rows++, value);
  }

  public void add(byte[] bytes, int start, int length) {
    append(bytes, start, length);
    endRow();
  }

  public void add(byte[] bytes) {
    add(bytes, 0, bytes.length);
  }

  /** Adds a piece of the current value, which {@link #endRow} completes. */
  public void append(byte[] bytes, int start, int length) {
    room(length).copyFrom(end, bytes, start, length);
    end += length;
  }

  public void append(BufferView bytes, long start, int length) {
    room(length).copyFrom(end, bytes, start, length);
    end += length;
  }

  public void endRow() {
    offsets.reserve((rows + 2L) * Integer.BYTES).setInt(++rows, end);
    rowStart = end;
  }

  /** Re-encodes this batch's numbers as text, since a value is coming that only text can hold. */
  public void turnToText(LongFunction<String> spelling) {
    try (FieldVector numbers = finish()) {
      encoding = VectorEncoding.BYTES;
      for (int row = 0; row < numbers.getValueCount(); row++) {
        if (numbers.isNull(row)) {
          addNull();
        } else {
          add(
              spelling
                  .apply(numbers.getDataBuffer().getLong((long) row * Long.BYTES))
                  .getBytes(UTF_8));
        }
      }
    }
  }

  /** Returns the rows so far, and starts anew. */
  public FieldVector finish() {
    FieldVector vector = encoding.newVector(allocator);
    if (takesBytes()) {
      offsets.reserve(Integer.BYTES).setInt(0, 0);
    }
    try (ArrowBuf data = values.take(takesBytes() ? end : (long) rows * Long.BYTES);
        ArrowBuf starts = offsets.take((rows + 1L) * Integer.BYTES)) {
      Vectors.load(
          vector,
          rows,
          nulls,
          takesBytes() ? new ArrowBuf[] {starts, data} : new ArrowBuf[] {data});
    }
    nulls.clear();
    encoding = usual;
    rows = 0;
    rowStart = 0;
    end = 0;
    return vector;
  }

  @Override
  public void close() {
    values.close();
    offsets.close();
  }

  private BufferView room(int length) {
    if (length > MOST_VALUE_BYTES - (end - rowStart)) {
      throw tooLong();
    }
    return values.reserve((long) end + length);
  }
}
