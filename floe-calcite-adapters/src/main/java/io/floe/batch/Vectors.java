package io.floe.batch;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/**
 * Makes vectors around buffers that are filled already. Arrow's own allocation would first clear
 * them.
 */
public final class Vectors {
  private Vectors() {}

  /**
   * Has an empty vector share the buffers: its values, after their offsets if they vary in length.
   */
  public static void load(FieldVector vector, int rows, BitSet nulls, ArrowBuf... buffers) {
    BitSet present = new BitSet(rows);
    present.set(0, rows);
    present.andNot(nulls);
    byte[] bits = Arrays.copyOf(present.toByteArray(), (rows + 7) / 8);
    try (ArrowBuf validity = vector.getAllocator().buffer(bits.length)) {
      validity.setBytes(0, bits);
      vector.loadFieldBuffers(
          new ArrowFieldNode(rows, nulls.cardinality()), Lists.asList(validity, buffers));
    }
  }

  /** Has an empty vector share all rows of another with the same layout. */
  public static void share(FieldVector source, FieldVector vector) {
    vector.loadFieldBuffers(
        new ArrowFieldNode(source.getValueCount(), source.getNullCount()),
        source.getFieldBuffers());
  }

  /** The rows that are NULL. */
  public static BitSet nulls(FieldVector vector) {
    int rows = vector.getValueCount();
    byte[] bits = new byte[(rows + 7) / 8];
    vector.getValidityBuffer().getBytes(0, bits);
    BitSet nulls = BitSet.valueOf(bits).get(0, rows);
    nulls.flip(0, rows);
    return nulls;
  }
}
