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
  BYTES;

  public FieldVector newVector(BufferAllocator allocator) {
    return switch (this) {
      case LONG -> new BigIntVector("", allocator);
      case DOUBLE -> new Float8Vector("", allocator);
      case BYTES -> new VarBinaryVector("", allocator);
    };
  }
}
