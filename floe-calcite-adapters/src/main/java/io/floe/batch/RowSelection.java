package io.floe.batch;

import java.util.BitSet;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;

/** Some rows of a batch. They are copied a run at a time, since most rows are usually kept. */
public final class RowSelection {
  private final BitSet rows;
  private final int count;

  public RowSelection(BitSet rows) {
    this.rows = rows;
    this.count = rows.cardinality();
  }

  public int count() {
    return count;
  }

  void copy(FieldVector source, FieldVector target) {
    if (source instanceof BaseVariableWidthVector variable) {
      copyVariable(variable, (BaseVariableWidthVector) target);
    } else {
      copyFixed((BaseFixedWidthVector) source, (BaseFixedWidthVector) target);
    }
    target.getValidityBuffer().setOne(0L, (count + 7L) / 8);
    if (source.getNullCount() > 0) {
      int to = 0;
      for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1), to++) {
        if (source.isNull(row)) {
          BitVectorHelper.unsetBit(target.getValidityBuffer(), to);
        }
      }
    }
  }

  private void copyFixed(BaseFixedWidthVector source, BaseFixedWidthVector target) {
    target.allocateNew(count);
    long width = source.getTypeWidth();
    long to = 0;
    for (int start = rows.nextSetBit(0); start >= 0; ) {
      int end = rows.nextClearBit(start);
      target
          .getDataBuffer()
          .setBytes(to * width, source.getDataBuffer(), start * width, (end - start) * width);
      to += end - start;
      start = rows.nextSetBit(end);
    }
  }

  private void copyVariable(BaseVariableWidthVector source, BaseVariableWidthVector target) {
    target.allocateNew(source.getStartOffset(source.getValueCount()), count);
    ArrowBuf offsets = target.getOffsetBuffer();
    int to = 0;
    int bytes = 0;
    for (int start = rows.nextSetBit(0); start >= 0; ) {
      int end = rows.nextClearBit(start);
      int first = source.getStartOffset(start);
      int length = source.getStartOffset(end) - first;
      target.getDataBuffer().setBytes(bytes, source.getDataBuffer(), first, length);
      for (int row = start; row < end; row++) {
        offsets.setInt(++to * 4L, source.getEndOffset(row) - first + bytes);
      }
      bytes += length;
      start = rows.nextSetBit(end);
    }
    target.setLastSet(count - 1);
  }
}
