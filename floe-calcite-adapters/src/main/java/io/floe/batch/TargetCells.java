package io.floe.batch;

import java.math.BigDecimal;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;

/** Reads back what {@link TargetVectors} stored. */
public final class TargetCells implements Cells {
  private final ColumnType target;
  private final ColumnType type;
  private final FieldVector vector;

  public TargetCells(ColumnType target, FieldVector vector) {
    this.target = target;
    this.type = target.stored();
    this.vector = vector;
  }

  @Override
  public void read(int row, Cell cell) {
    readStored(row, cell);
    if (!target.isPlain() && cell.form() != Cell.Form.NULL) {
      StoredText.show(target, cell);
    }
  }

  private void readStored(int row, Cell cell) {
    if (vector.isNull(row)) {
      cell.setNull();
    } else if (vector instanceof VarBinaryVector bytes) {
      int start = bytes.getStartOffset(row);
      cell.setBytes(Cell.Form.TEXT, bytes.getDataBuffer(), start, bytes.getEndOffset(row) - start);
    } else {
      readFixed(vector.getDataBuffer(), ((BaseFixedWidthVector) vector).getTypeWidth(), row, cell);
    }
  }

  private void readFixed(ArrowBuf data, int width, int row, Cell cell) {
    long start = (long) row * width;
    switch (type.kind()) {
      case BOOLEAN -> cell.setBoolean(data.getByte(start) != 0);
      case DATE -> cell.setDate(data.getInt(start));
      case FLOAT -> {
        if (width == Float.BYTES) {
          cell.setFloat32(data.getFloat(start));
        } else {
          cell.setFloat64(data.getDouble(start));
        }
      }
      case INTEGER -> readInteger(((BaseIntVector) vector).getValueAsLong(row), cell);
      case DECIMAL -> {
        if (type.precision() <= 18) {
          cell.setExact(data.getLong(start), type.scale());
        } else {
          cell.setDecimal((BigDecimal) vector.getObject(row));
        }
      }
      case TIME ->
          cell.setTime(
              (width == Integer.BYTES ? data.getInt(start) : data.getLong(start))
                  * Cell.tenTo(9 - type.scale()));
      case TIMESTAMP -> cell.setTicks(data.getLong(start), TargetVectors.tickDigits(type));
      case TEXT, BINARY -> {
        cell.setBytes(Cell.Form.TEXT, data, start, width);
        cell.dropPadding();
      }
    }
  }

  private void readInteger(long value, Cell cell) {
    if (value < 0 && type.isUnsigned64()) {
      cell.setDecimal(new BigDecimal(Long.toUnsignedString(value)));
    } else {
      cell.setExact(value, 0);
    }
  }
}
