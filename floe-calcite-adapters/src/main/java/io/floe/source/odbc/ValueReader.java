package io.floe.source.odbc;

import io.floe.batch.ColumnAppender;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** Reads a value of any length through SQLGetData, into one buffer that grows as needed. */
final class ValueReader implements AutoCloseable {
  static final int NULL = -1;

  static final long UNWRITTEN = 0x5A5A5A5A_5A5A5A5AL;

  private static final int FIRST_ROOM = 4096;

  /** A terminator and more, since some drivers call a value cut that fills its room. */
  private static final int SLACK = 8;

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
    return read(column, type, FIRST_ROOM);
  }

  /**
   * As {@link #read}, but asks for the length first. A driver may garble a character that it has to
   * split between two calls.
   */
  int readUnsplit(int column, short type) {
    grow(FIRST_ROOM, 0);
    indicator.setLong(0, UNWRITTEN);
    short result = statement.getData(column, type, buffer.memoryAddress(), 0, indicator);
    long length = OdbcHandle.succeeded(result) ? lengthIn(indicator) : Odbc.NO_TOTAL;
    return length == Odbc.NULL_DATA
        ? NULL
        : length == 0 ? 0 : read(column, type, Math.max(FIRST_ROOM + SLACK, length + SLACK));
  }

  /** A value that is not NULL. */
  byte[] bytes(int column, short type) {
    byte[] value = new byte[Math.max(0, read(column, type))];
    buffer.getBytes(0, value);
    return value;
  }

  private int read(int column, short type, long firstRoom) {
    int terminator = terminatorOf(type);
    // UTF-16 and SQLite's hex take up to two bytes for each byte of the value.
    long most = 2L * ColumnAppender.MOST_VALUE_BYTES + 2 * SLACK;
    long filled = 0;
    long needed = firstRoom;
    while (needed <= most) {
      long even = needed + needed % 2;
      grow(even, filled);
      // Some drivers clear all the room that they are given, which after one huge value is much.
      long room = even - filled;
      indicator.setLong(0, UNWRITTEN);
      short result =
          statement.getData(column, type, buffer.memoryAddress() + filled, room, indicator);
      if (result == Odbc.NO_DATA && firstRoom == FIRST_ROOM && filled == 0 && !isFixed(type)) {
        // This is how some drivers give an empty value.
        return 0;
      }
      statement.check("SQLGetData", result);
      long remaining = lengthIn(indicator);
      if (remaining == Odbc.NULL_DATA
          || isFixed(type)
          || (remaining >= 0 && remaining <= room - terminator)) {
        statement.checkRow("SQLGetData", result);
        return remaining == Odbc.NULL_DATA
            ? NULL
            : isFixed(type) ? widen(type, remaining) : (int) (filled + remaining);
      }
      needed = remaining == Odbc.NO_TOTAL ? 2 * needed : filled + remaining + SLACK;
      filled += room - terminator;
    }
    throw ColumnAppender.tooLong();
  }

  static boolean isFixed(short type) {
    return type == Odbc.C_DOUBLE || type == Odbc.C_SBIGINT;
  }

  /**
   * Asked for a double, mdbtools gives a float as it is. Other drivers may not give a number's
   * length at all.
   */
  private int widen(short type, long length) {
    if (type == Odbc.C_DOUBLE && length == Float.BYTES) {
      buffer.setDouble(0, buffer.getFloat(0));
    }
    return Long.BYTES;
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
