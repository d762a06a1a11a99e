package io.floe.batch;

import io.floe.type.Cell;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * Direct access to an Arrow buffer's memory, for the loops that touch every value. It checks
 * bounds, but not, as ArrowBuf does at each access, that the buffer is still open: so it must not
 * outlive it. Numbers are addressed by their index, and bytes by their offset.
 */
public record BufferView(long address, long size) {
  public static BufferView of(ArrowBuf buffer) {
    return new BufferView(buffer.memoryAddress(), buffer.capacity());
  }

  public long getLong(long index) {
    return MemoryUtil.getLong(at(index, 3));
  }

  public int getInt(long index) {
    return MemoryUtil.getInt(at(index, 2));
  }

  public void setLong(long index, long value) {
    MemoryUtil.putLong(at(index, 3), value);
  }

  public void setInt(long index, int value) {
    MemoryUtil.putInt(at(index, 2), value);
  }

  /** Reads a signed integer of that many bytes, or the lowest 8 bytes of a wider one. */
  public long get(long index, int width) {
    return switch (width) {
      case 1 -> MemoryUtil.getByte(at(index, 0));
      case 2 -> MemoryUtil.getShort(at(index, 1));
      case 4 -> getInt(index);
      default -> getLong(index * (width >> 3));
    };
  }

  /** The value is cut to that many bytes, or extended by its sign. */
  public void set(long index, int width, long value) {
    switch (width) {
      case 1 -> MemoryUtil.putByte(at(index, 0), (byte) value);
      case 2 -> MemoryUtil.putShort(at(index, 1), (short) value);
      case 4 -> setInt(index, (int) value);
      default -> {
        int words = width >> 3;
        setLong(index * words, value);
        for (int word = 1; word < words; word++) {
          setLong(index * words + word, value >> 63);
        }
      }
    }
  }

  public void copyFrom(long to, BufferView source, long from, long length) {
    MemoryUtil.copyMemory(source.range(from, length), range(to, length), length);
  }

  public void copyFrom(long to, byte[] source, int from, int length) {
    MemoryUtil.copyToMemory(
        source, Objects.checkFromIndexSize(from, length, source.length), range(to, length), length);
  }

  public void copyTo(long from, byte[] target, int to, int length) {
    MemoryUtil.copyFromMemory(
        range(from, length), target, Objects.checkFromIndexSize(to, length, target.length), length);
  }

  /** Copies text or a binary value into a cell. */
  public void copyTo(long from, int length, Cell cell, Cell.Form as) {
    cell.makeRoom(as, length);
    copyTo(from, cell.bytes(), 0, length);
  }

  private long at(long index, int shift) {
    return address + (Objects.checkIndex(index, size >> shift) << shift);
  }

  private long range(long from, long length) {
    return address + Objects.checkFromIndexSize(from, length, size);
  }
}
