package io.floe.batch;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarBinaryVector;

/**
 * The kind of Arrow vector in which a source delivers a column. Any type may travel as the source's
 * own text, so a value that its type cannot express, such as {@code infinity} in a date, arrives
 * intact for the gate to judge. The encoding of one column may therefore change from batch to
 * batch.
 */
public enum VectorEncoding {
  /**
   * Integers, booleans, epoch days, decimals unscaled, and timestamps as epoch ticks of their own
   * precision.
   */
  LONG,
  DOUBLE,
  /** Text as UTF-8, binary values, and the text of any other type. */
  BYTES,
  /** As BYTES, behind one byte that is the value's {@link Mark}. */
  MARKED;

  /** Whether a value can be used, in the order of its byte from 0. */
  public enum Mark {
    USABLE,
    /** A text that has no UTF-8, in the bytes of its own encoding. */
    UNCONVERTIBLE,
    /**
     * The result of an expression that a bad value made fail. Its text is that of the bad value.
     */
    UNCOMPUTABLE,
    /** A filter could not be computed for the row, so it is not known whether the row is wanted. */
    UNDECIDED
  }

  public boolean isBytes() {
    return this == BYTES || this == MARKED;
  }

  public static VectorEncoding of(FieldVector vector) {
    if (vector instanceof VarBinaryVector) {
      return isMarked(vector) ? MARKED : BYTES;
    }
    return vector instanceof Float8Vector ? DOUBLE : LONG;
  }

  static boolean isMarked(FieldVector vector) {
    return vector.getName().equals(MARKED.name());
  }

  public FieldVector newVector(BufferAllocator allocator) {
    return switch (this) {
      case LONG -> new BigIntVector("", allocator);
      case DOUBLE -> new Float8Vector("", allocator);
      case BYTES -> new VarBinaryVector("", allocator);
      // A vector keeps its name when its rows are copied or shared.
      case MARKED -> new VarBinaryVector(name(), allocator);
    };
  }
}
