package io.floe.gate;

import com.google.common.math.IntMath;
import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.Column;
import io.floe.batch.RowSelection;
import io.floe.batch.Violation;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;

/** One uniqueness rule over a whole load. The first row takes a key, even if it is rejected. */
final class UniqueCheck implements AutoCloseable {
  private final List<String> names;
  private final Violation violation;
  private final Tally tally;
  private final List<Integer> positions;
  private final List<Column> columns;
  private final TargetKeys target;
  private final LongKeySet numbers;
  private final BytesKeySet others;
  private ByteBuffer key = ByteBuffer.allocate(64);

  UniqueCheck(
      Contract contract,
      List<String> names,
      TargetKeys target,
      Tally tally,
      BufferAllocator allocator) {
    this.names = names;
    this.positions = contract.positionsOf(names);
    this.columns =
        positions.stream().map(position -> contract.feeds().get(position).target()).toList();
    this.violation =
        names.size() == 1
            ? contract.feeds().get(positions.get(0)).broke(name -> Violation.unique(names))
            : Violation.unique(names);
    this.target = target;
    this.tally = tally;
    this.numbers = new LongKeySet(allocator);
    this.others = new BytesKeySet(allocator);
  }

  List<String> names() {
    return names;
  }

  Violation violation() {
    return violation;
  }

  /** The rows whose key came earlier or stands in the target. A key with a NULL is exempt. */
  BitSet duplicates(List<ColumnCast> casts, int rows) {
    List<FieldVector> parts =
        positions.stream().map(position -> casts.get(position).vector()).toList();
    BitSet keyed = new BitSet(rows);
    keyed.set(0, rows);
    positions.forEach(position -> keyed.andNot(casts.get(position).nulls()));
    BaseFixedWidthVector narrow =
        parts.size() == 1
                && parts.get(0) instanceof BaseFixedWidthVector fixed
                && fixed.getTypeWidth() <= Long.BYTES
                && IntMath.isPowerOfTwo(fixed.getTypeWidth())
            ? fixed
            : null;
    BitSet duplicates = new BitSet();
    for (int row = keyed.nextSetBit(0); row >= 0; row = keyed.nextSetBit(row + 1)) {
      if (!(narrow != null ? numbers.add(bits(narrow, row)) : addEncoded(parts, row))) {
        duplicates.set(row);
      }
    }
    keyed.andNot(duplicates);
    if (!keyed.isEmpty()) {
      markThoseInTarget(parts, keyed, duplicates);
    }
    return duplicates;
  }

  @Override
  public void close() {
    numbers.close();
    others.close();
  }

  private void markThoseInTarget(List<FieldVector> parts, BitSet fresh, BitSet duplicates) {
    RowSelection selection = new RowSelection(fresh);
    BitSet found;
    try (BatchBuilder builder = new BatchBuilder()) {
      parts.forEach(part -> builder.addRows(part, selection));
      try (Batch keys = builder.finish(selection.count())) {
        found = target.findAmong(columns, keys);
      }
    }
    tally.addInTarget(names, found.cardinality());
    for (int row = fresh.nextSetBit(0), index = 0;
        index < found.length();
        row = fresh.nextSetBit(row + 1), index++) {
      if (found.get(index)) {
        duplicates.set(row);
      }
    }
  }

  private static long bits(BaseFixedWidthVector vector, int row) {
    ArrowBuf data = vector.getDataBuffer();
    return switch (vector.getTypeWidth()) {
      case 1 -> data.getByte(row);
      case 2 -> data.getShort(row * 2L);
      case 4 -> data.getInt(row * 4L);
      default -> data.getLong(row * 8L);
    };
  }

  /**
   * Joins the parts' stored bytes, with text after its length so that parts cannot run together.
   */
  private boolean addEncoded(List<FieldVector> parts, int row) {
    key.clear();
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i) instanceof VarBinaryVector text) {
        int start = text.getStartOffset(row);
        append(text.getDataBuffer(), start, text.getEndOffset(row) - start, i < parts.size() - 1);
      } else {
        int width = ((BaseFixedWidthVector) parts.get(i)).getTypeWidth();
        append(parts.get(i).getDataBuffer(), (long) row * width, width, false);
      }
    }
    return others.add(key.array(), key.position());
  }

  private void append(ArrowBuf data, long start, int length, boolean withLength) {
    if (key.remaining() < length + Integer.BYTES) {
      key = ByteBuffer.allocate(2 * key.capacity() + length).put(key.flip());
    }
    if (withLength) {
      key.putInt(length);
    }
    data.getBytes(start, key.array(), key.position(), length);
    key.position(key.position() + length);
  }
}
