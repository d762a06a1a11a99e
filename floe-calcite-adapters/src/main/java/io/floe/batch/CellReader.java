package io.floe.batch;

import static java.util.Objects.requireNonNull;

import io.floe.type.Cell;
import io.floe.type.ColumnType;
import io.floe.type.NumberText;
import io.floe.type.TemporalText;
import io.floe.type.Unpacker;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarBinaryVector;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of a batch as values of its type, whatever its {@link VectorEncoding}. It must
 * not outlive the batch.
 */
public final class CellReader {
  private static final List<VectorEncoding.Mark> MARKS = List.of(VectorEncoding.Mark.values());

  private final ColumnType type;
  private final boolean isMarked;
  private final boolean isReal;
  private final BitSet nulls;
  private final BufferView values;
  private final @Nullable BufferView offsets;

  public CellReader(ColumnType type, FieldVector vector) {
    this.type = type;
    this.isReal = vector instanceof Float8Vector;
    this.isMarked = VectorEncoding.isMarked(vector);
    this.nulls = Vectors.nulls(vector);
    this.values = BufferView.of(vector.getDataBuffer());
    this.offsets =
        vector instanceof VarBinaryVector ? BufferView.of(vector.getOffsetBuffer()) : null;
  }

  /**
   * Returns false for a value that the type cannot express, and leaves it as the source gave it.
   */
  public boolean read(int row, Cell cell) {
    readRaw(row, cell);
    return markOf(row) == VectorEncoding.Mark.USABLE
        && (cell.form() != Cell.Form.TEXT || parse(type, cell));
  }

  public boolean hasMarks() {
    return isMarked;
  }

  public VectorEncoding.Mark markOf(int row) {
    return isMarked && !nulls.get(row)
        ? MARKS.get((int) values.get(requireNonNull(offsets).getInt(row), 1))
        : VectorEncoding.Mark.USABLE;
  }

  /** Turns a source's text into a value of the type. Returns false if it is none. */
  public static boolean parse(ColumnType type, Cell cell) {
    return switch (type.kind()) {
      case TEXT, BINARY, TIME -> true;
      case BOOLEAN -> NumberText.parseBoolean(cell);
      case INTEGER ->
          NumberText.parseDecimal(cell) && cell.form() == Cell.Form.EXACT && cell.scale() == 0;
      case DECIMAL -> NumberText.parseDecimal(cell);
      case FLOAT -> NumberText.parseFloat(cell);
      case DATE -> TemporalText.parse(cell) && TemporalText.narrowToDate(cell);
      case TIMESTAMP -> TemporalText.parse(cell);
    };
  }

  /** As {@link #read}, but text stays as the source wrote it. */
  public void readRaw(int row, Cell cell) {
    if (nulls.get(row)) {
      cell.setNull();
    } else if (offsets != null) {
      int start = offsets.getInt(row) + (isMarked ? 1 : 0);
      values.copyTo(
          start,
          offsets.getInt(row + 1L) - start,
          cell,
          type.kind() == ColumnType.Kind.BINARY ? Cell.Form.BINARY : Cell.Form.TEXT);
      if (type.isMixed()) {
        new Unpacker(cell).next(cell);
      }
    } else if (!isReal) {
      readLong(values.getLong(row), cell);
    } else if (type.precision() == Float.SIZE) {
      cell.setFloat32((float) Double.longBitsToDouble(values.getLong(row)));
    } else {
      cell.setFloat64(Double.longBitsToDouble(values.getLong(row)));
    }
  }

  /** Decodes a value of a {@link VectorEncoding#LONG} vector into the cell. */
  public void readLong(long value, Cell cell) {
    switch (type.kind()) {
      case BOOLEAN -> cell.setBoolean(value != 0);
      case DATE -> cell.setDate(value);
      case TIMESTAMP -> {
        cell.setTicks(value, type.scale());
        cell.setWallClock(cell.number(), cell.nanos());
      }
      default -> cell.setExact(value, type.scale());
    }
  }
}
