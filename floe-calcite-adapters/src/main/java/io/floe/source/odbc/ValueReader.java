package io.floe.source.odbc;

import io.floe.batch.ColumnAppender;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** Reads a value of any length through SQLGetData, into one buffer that grows as needed. */
final class ValueReader implements AutoCloseable {
  static final int NULL = -1;

  static final long UNWRITTEN = 0x5A5A5A5A_5A5A5A5AL;

  private final OdbcStatement statement;
  private final BufferAllocator allocator;
  private final ArrowBuf indicator;
  private ArrowBuf buffer;

  ValueReader(OdbcStatement statement, BufferAllocator allocator) {
    this.statement = statement;
    this.allocator = allocator;
    this.indicator = allocator.buffer(Long.BYTES);
    this.buffer = allocator.getEmpty();
  }

  static int terminatorOf(short type) {
    return type == Odbc.C_WCHAR ? 2 : type == Odbc.C_CHAR ? 1 : 0;
  }

  /** Holds the last value read. */
  ArrowBuf buffer() {
    return buffer;
  }

  /** Returns the value's length in bytes, or {@link #NULL}. */
  int read(int column, short type) {
    int terminator = terminatorOf(type);
    // UTF-16 and SQLite's hex take up to two bytes for each byte of the value.
    long most = 2L * ColumnAppender.MOST_VALUE_BYTES + Long.BYTES;
    long filled = 0;
    long needed = 4096;
    while (needed <= most) {
      long even = needed + needed % 2;
      grow(even, filled);
      // Some drivers clear all the room that they are given, which after one huge value is much.
      long room = even - filled;
      indicator.setLong(0, UNWRITTEN);
      statement.getData(column, type, buffer.memoryAddress() + filled, room, indicator);
      long remaining = lengthIn(indicator);
      if (remaining == Odbc.NULL_DATA) {
        return NULL;
      }
      if (remaining >= 0 && remaining <= room - terminator) {
        return (int) (filled + remaining);
      }
      needed = remaining == Odbc.NO_TOTAL ? 2 * needed : filled + remaining + terminator;
      filled += room - terminator;
    }
    throw ColumnAppender.tooLong();
  }

  /** Db2's driver writes only 32 of an indicator's 64 bits, which would hide every NULL. */
  static long lengthIn(ArrowBuf indicator) {
    return indicator.getInt(Integer.BYTES) == (int) UNWRITTEN
        ? indicator.getInt(0)
        : indicator.getLong(0);
  }

  @Override
  public void close() {
    indicator.close();
    buffer.close();
  }

  private void grow(long needed, long filled) {
    if (buffer.capacity() < needed) {
      ArrowBuf larger = allocator.buffer(needed);
      larger.setBytes(0, buffer, 0, filled);
      buffer.close();
      buffer = larger;
    }
  }
}
