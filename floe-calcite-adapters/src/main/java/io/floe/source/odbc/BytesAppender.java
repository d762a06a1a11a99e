package io.floe.source.odbc;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.VarBinaryVector;

/** Appends values to a vector in row order, each in as many pieces as it comes in. */
final class BytesAppender {
  private final VarBinaryVector vector;
  private int row;
  private int end;

  /** Continues a vector that has that many rows, and makes room for more. */
  BytesAppender(VarBinaryVector vector, int rows, int more) {
    this.vector = vector;
    while (vector.getValueCapacity() < rows + more) {
      vector.reallocValidityAndOffsetBuffers();
    }
    this.row = rows;
    this.end = vector.getStartOffset(rows);
  }

  void append(byte[] bytes, int length) {
    reserve(length).setBytes(end, bytes, 0, length);
    end += length;
  }

  void append(ArrowBuf bytes, long start, int length) {
    reserve(length).setBytes(end, bytes, start, length);
    end += length;
  }

  /** Ends a row, whose value is all that was appended since the last. */
  void endRow(boolean isNull) {
    if (!isNull) {
      BitVectorHelper.setBit(vector.getValidityBuffer(), row);
    }
    vector.setLastSet(row++);
    vector.getOffsetBuffer().setInt(row * 4L, end);
  }

  private ArrowBuf reserve(int length) {
    long needed = (long) end + length;
    if (needed - vector.getStartOffset(row) > WholeValues.MOST_BYTES) {
      throw WholeValues.tooLong();
    }
    if (vector.getDataBuffer().capacity() < needed) {
      vector.reallocDataBuffer(Math.max(needed, 2 * vector.getDataBuffer().capacity()));
    }
    return vector.getDataBuffer();
  }
}
