package io.floe.batch;

import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarBinaryVector;

/** Reads one column of a batch as values of its type, whatever its {@link Carrier}. */
public final class CellReader {
  private final ColumnType type;
  private final FieldVector vector;

  public CellReader(ColumnType type, FieldVector vector) {
    this.type = type;
    this.vector = vector;
  }

  /**
   * Returns false for a value that the type cannot express, and leaves it as the source gave it.
   */
  public boolean read(int row, Cell cell) {
    readRaw(row, cell);
    if (cell.form() != Cell.Form.TEXT) {
      return true;
    }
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
    if (vector instanceof VarBinaryVector bytes) {
      if (bytes.isNull(row)) {
        cell.setNull();
        return;
      }
      int start = bytes.getStartOffset(row);
      Cell.Form form = type.kind() == ColumnType.Kind.BINARY ? Cell.Form.BINARY : Cell.Form.TEXT;
      cell.setBytes(form, bytes.getDataBuffer(), start, bytes.getEndOffset(row) - start);
      if (type.isMixed()) {
        new Unpacker(cell).next(cell);
      }
    } else if (((BaseFixedWidthVector) vector).isNull(row)) {
      cell.setNull();
    } else if (vector instanceof BigIntVector longs) {
      readLong(BigIntVector.get(longs.getDataBuffer(), row), cell);
    } else if (type.precision() == Float.SIZE) {
      cell.setFloat32((float) ((Float8Vector) vector).get(row));
    } else {
      cell.setFloat64(((Float8Vector) vector).get(row));
    }
  }

  private void readLong(long value, Cell cell) {
    switch (type.kind()) {
      case BOOLEAN -> cell.setBoolean(value != 0);
      case DATE -> cell.setDate(value);
      case TIMESTAMP -> cell.setTicks(value, type.scale());
      default -> cell.setExact(value, 0);
    }
  }
}
