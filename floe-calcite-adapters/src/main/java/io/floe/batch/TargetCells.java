package io.floe.batch;

import io.floe.type.Cell;
import io.floe.type.ColumnType;
import io.floe.type.ColumnValues;
import io.floe.type.StoredText;
import java.math.BigDecimal;
import java.util.BitSet;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;

/** Reads back what {@link TargetVectors} stored. It must not outlive the vector. */
public final class TargetCells implements ColumnValues {
  private final ColumnType target;
  private final ColumnType type;
  private final FieldVector vector;
  private final BitSet nulls;
  private final BufferView values;

  /** Zero for values that vary in length. */
  private final int width;

  public TargetCells(ColumnType target, FieldVector vector) {
    this.target = target;
    this.type = target.stored();
    this.vector = vector;
    this.nulls = Vectors.nulls(vector);
    this.values = BufferView.of(vector.getDataBuffer());
    this.width = vector instanceof BaseFixedWidthVector fixed ? fixed.getTypeWidth() : 0;
  }

  @Override
  public void read(int row, Cell cell) {
    if (nulls.get(row)) {
      cell.setNull();
      return;
    }
    readStored(row, cell);
    if (!target.isPlain()) {
      StoredText.show(target, cell);
    }
  }

  private void readStored(int row, Cell cell) {
    switch (type.kind()) {
      case BOOLEAN -> cell.setBoolean(values.get(row, width) != 0);
      case DATE -> cell.setDate(values.getInt(row));
      case FLOAT -> {
        if (width == Float.BYTES) {
          cell.setFloat32(Float.intBitsToFloat(values.getInt(row)));
        } else {
          cell.setFloat64(Double.longBitsToDouble(values.getLong(row)));
        }
      }
      case INTEGER -> readInteger(values.get(row, width), cell);
      case DECIMAL -> {
        if (type.precision() <= 18) {
          cell.setExact(values.get(row, width), type.scale());
        } else {
          cell.setDecimal((BigDecimal) vector.getObject(row));
        }
      }
      case TIME -> cell.setTime(values.get(row, width) * Cell.tenTo(9 - type.scale()));
      case TIMESTAMP -> cell.setTicks(values.get(row, width), TargetVectors.tickDigits(type));
      case TEXT, BINARY -> readText(row, cell);
    }
  }

  private void readInteger(long signed, Cell cell) {
    if (signed < 0 && type.isUnsigned64()) {
      cell.setDecimal(new BigDecimal(Long.toUnsignedString(signed)));
    } else {
      cell.setExact(type.min() == 0 ? signed & type.max() : signed, 0);
    }
  }

  private void readText(int row, Cell cell) {
    if (width > 0) {
      values.copyTo((long) row * width, width, cell, Cell.Form.TEXT);
      cell.dropPadding();
    } else {
      BufferView offsets = BufferView.of(vector.getOffsetBuffer());
      int start = offsets.getInt(row);
      values.copyTo(start, offsets.getInt(row + 1L) - start, cell, Cell.Form.TEXT);
    }
  }
}
