package io.floe.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Reads what a {@link Packer} wrote. The caller knows from the type where a list begins. */
public final class Unpacker {
  private static final Cell.Form[] FORMS = Cell.Form.values();

  private final ByteBuffer bytes;

  /** Reads the cell's own array, so only the last value may be read into that same cell. */
  public Unpacker(Cell packed) {
    bytes = ByteBuffer.wrap(packed.bytes(), 0, packed.length());
  }

  public int listSize() {
    return bytes.getInt();
  }

  public void next(Cell cell) {
    Cell.Form form = FORMS[bytes.get()];
    switch (form) {
      case NULL -> cell.setNull();
      case BOOLEAN -> cell.setBoolean(bytes.getLong() != 0);
      case DATE -> cell.setDate(bytes.getLong());
      case TIME -> cell.setTime(bytes.getLong());
      case EXACT -> cell.setExact(bytes.getLong(), bytes.get());
      case FLOAT32 -> cell.setFloat32((float) bytes.getDouble());
      case FLOAT64 -> cell.setFloat64(bytes.getDouble());
      case TIMESTAMP -> cell.setWallClock(bytes.getLong(), bytes.getInt());
      case TEXT, BINARY -> {
        int length = bytes.getInt();
        cell.setBytes(form, bytes.array(), skip(length), length);
      }
      case WIDE -> {
        int scale = bytes.getInt();
        int length = bytes.getInt();
        cell.setDecimal(new BigDecimal(new BigInteger(bytes.array(), skip(length), length), scale));
      }
    }
  }

  /** Returns where those bytes start. */
  private int skip(int length) {
    int start = bytes.position();
    bytes.position(start + length);
    return start;
  }
}
