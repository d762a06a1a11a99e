package io.floe.source.jdbc;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.Arrays;

/**
 * Some rows in COPY's binary format, each with the place of its next field. The server sends a
 * message for each row.
 */
final class CopyRows {
  static final int NULL = -1;

  private static final int MOST_ROWS = 512;
  private static final int MOST_BYTES = 128 << 10;
  private static final int HEADER_BYTES = 19;
  private static final VarHandle SHORTS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final byte[] NONE = {};

  private final int fields;
  private final byte[][] messages = new byte[MOST_ROWS][];
  private final int[] places = new int[MOST_ROWS];
  private boolean pastHeader;
  private int count;
  private long size;

  CopyRows(int fields) {
    this.fields = fields;
  }

  static short shortAt(byte[] bytes, int at) {
    return (short) SHORTS.get(bytes, at);
  }

  /** A signed integer of 2, 4 or 8 bytes. */
  static long numberAt(byte[] bytes, int at, int length) {
    return length == Long.BYTES
        ? (long) LONGS.get(bytes, at)
        : length == Integer.BYTES ? (int) INTS.get(bytes, at) : shortAt(bytes, at);
  }

  /**
   * Returns how many rows the message had: none if it is the trailer. The first also has the
   * header.
   */
  int add(byte[] message) throws SQLException {
    int start =
        pastHeader ? 0 : HEADER_BYTES + (int) INTS.get(message, HEADER_BYTES - Integer.BYTES);
    pastHeader = true;
    int found = start == message.length ? NULL : shortAt(message, start);
    if (found == NULL) {
      return 0;
    }
    if (found < fields) {
      throw new SQLException(
          "a row has %s fields in place of %s".formatted(found, fields), "08P01");
    }
    messages[count] = message;
    places[count++] = start + Short.BYTES;
    size += message.length;
    return 1;
  }

  int count() {
    return count;
  }

  long size() {
    return size;
  }

  boolean isFull() {
    return count == MOST_ROWS || size >= MOST_BYTES;
  }

  byte[] bytes(int row) {
    return messages[row];
  }

  /** Moves past a row's next field. Returns its length, or {@link #NULL}. */
  int advance(int row) {
    int length = (int) INTS.get(messages[row], places[row]);
    places[row] += Integer.BYTES + Math.max(0, length);
    return length;
  }

  /** Where the field ends that was last passed. */
  int end(int row) {
    return places[row];
  }

  void clear() {
    Arrays.fill(messages, 0, count, NONE);
    count = 0;
    size = 0;
  }
}
