package io.floe.type;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Serializes values, and lists of them, into bytes that {@link Unpacker} reads. Equal values that
 * were cast to one type give equal bytes. The format never leaves the process.
 */
public final class Packer {
  private ByteBuffer bytes = ByteBuffer.allocate(64);

  public void clear() {
    bytes.clear();
  }

  public int size() {
    return bytes.position();
  }

  /** Starts a list, and returns the position to pass to {@link #endList}. */
  public int beginList() {
    int start = size();
    room(Integer.BYTES).putInt(0);
    return start;
  }

  public void endList(int start, int count) {
    bytes.putInt(start, count);
  }

  /** The number of elements in the list with which those bytes begin. */
  public static int sizeOfList(byte[] packed) {
    return ByteBuffer.wrap(packed).getInt();
  }

  @SuppressWarnings("EnumOrdinal") // The process that writes it reads it.
  public void add(Cell cell) {
    room(2 * Long.BYTES).put((byte) cell.form().ordinal());
    switch (cell.form()) {
      case NULL -> {}
      case BOOLEAN, DATE, TIME -> bytes.putLong(cell.number());
      case EXACT -> bytes.putLong(cell.number()).put((byte) cell.scale());
      case FLOAT32, FLOAT64 -> bytes.putDouble(cell.real());
      case TIMESTAMP -> bytes.putLong(cell.number()).putInt(cell.nanos());
      case TEXT, BINARY -> addBytes(cell.bytes(), cell.length());
      case WIDE -> {
        byte[] unscaled = cell.decimal().unscaledValue().toByteArray();
        bytes.putInt(cell.decimal().scale());
        addBytes(unscaled, unscaled.length);
      }
    }
  }

  /** Adds what {@link #cut} gave. */
  public void add(ByteBuffer packed) {
    room(packed.remaining()).put(packed.duplicate());
  }

  /** Removes and returns all that was added since it had that size. */
  public ByteBuffer cut(int start) {
    ByteBuffer tail = ByteBuffer.wrap(Arrays.copyOfRange(bytes.array(), start, size()));
    bytes.position(start);
    return tail;
  }

  public void copyTo(Cell cell) {
    cell.setBytes(Cell.Form.BINARY, bytes.array(), 0, size());
  }

  private void addBytes(byte[] value, int length) {
    room(Integer.BYTES + length).putInt(length).put(value, 0, length);
  }

  private ByteBuffer room(int needed) {
    if (bytes.remaining() < needed) {
      bytes =
          ByteBuffer.allocate(Math.max(2 * bytes.capacity(), size() + needed)).put(bytes.flip());
    }
    return bytes;
  }
}
