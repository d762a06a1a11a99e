package io.floe.batch;

import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.math.BigInteger;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Creates and fills Arrow vectors of a target's exact types, so that ClickHouse has nothing to
 * cast: it would wrap, clamp or cut a value that does not fit, without an error.
 */
public final class TargetVectors {
  private static final int DECIMAL128_DIGITS = 38;

  private TargetVectors() {}

  /** Stores a cell that has been cast to the vector's type. */
  @FunctionalInterface
  public interface Store {
    void put(int row, Cell cell);
  }

  public static Field field(Column column) {
    return new Field(
        column.name(),
        new FieldType(column.nullable(), arrowType(column.type().stored()), null),
        null);
  }

  /** Makes room for that many rows, all NULL until they are stored. */
  public static Store allocate(ColumnType target, FieldVector vector, int rows) {
    ColumnType type = target.stored();
    vector.setInitialCapacity(rows);
    vector.allocateNew();
    if (vector instanceof VarBinaryVector bytes) {
      return (row, cell) -> bytes.setSafe(row, cell.bytes(), 0, cell.length());
    }
    Store value =
        type.isFixedText()
            ? (row, cell) ->
                vector
                    .getDataBuffer()
                    .setBytes((long) row * type.precision(), cell.bytes(), 0, cell.length())
            : fixedWidth(type, (BaseFixedWidthVector) vector);
    BufferView validity = BufferView.of(vector.getValidityBuffer());
    return (row, cell) -> {
      validity.set(row >> 3, 1, validity.get(row >> 3, 1) | 1 << (row & 7));
      value.put(row, cell);
    };
  }

  private static ArrowType arrowType(ColumnType type) {
    return switch (type.kind()) {
      // A byte of 0 or 1, as ClickHouse stores it, keeps every vector addressable by row.
      case BOOLEAN -> new ArrowType.Int(8, false);
      case INTEGER -> new ArrowType.Int(type.precision(), type.min() < 0);
      case FLOAT ->
          new ArrowType.FloatingPoint(
              type.precision() == Float.SIZE
                  ? FloatingPointPrecision.SINGLE
                  : FloatingPointPrecision.DOUBLE);
      case DECIMAL ->
          new ArrowType.Decimal(
              type.precision(), type.scale(), type.precision() > DECIMAL128_DIGITS ? 256 : 128);
      case TEXT, BINARY ->
          type.isFixedText()
              ? new ArrowType.FixedSizeBinary(type.precision())
              : new ArrowType.Binary();
      // As seconds, since Arrow's own times end with the day.
      case TIME ->
          type.scale() == 0
              ? new ArrowType.Int(32, true)
              : new ArrowType.Decimal(DECIMAL128_DIGITS, type.scale(), 128);
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIMESTAMP ->
          switch (tickDigits(type)) {
            case 0 -> new ArrowType.Timestamp(TimeUnit.SECOND, "UTC");
            case 3 -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, "UTC");
            case 6 -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
            case 9 -> new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC");
            default -> new ArrowType.Decimal(DECIMAL128_DIGITS, type.scale(), 128);
          };
    };
  }

  /**
   * The digits of a second with which a timestamp is sent: those of Arrow's next finer unit.
   * Nanoseconds end in 2262, so 7 and 8 digits go as decimal seconds.
   */
  public static int tickDigits(ColumnType type) {
    return type.scale() > 6 ? type.scale() : (type.scale() + 2) / 3 * 3;
  }

  private static Store fixedWidth(ColumnType type, BaseFixedWidthVector vector) {
    BufferView data = BufferView.of(vector.getDataBuffer());
    int width = vector.getTypeWidth();
    return switch (type.kind()) {
      case FLOAT ->
          width == Float.BYTES
              ? (row, cell) -> data.setInt(row, Float.floatToRawIntBits((float) cell.real()))
              : (row, cell) -> data.setLong(row, Double.doubleToRawLongBits(cell.real()));
      case TIMESTAMP -> {
        long perSecond = Cell.tenTo(tickDigits(type));
        long nanosPerTick = Cell.tenTo(9 - tickDigits(type));
        yield (row, cell) ->
            data.set(row, width, cell.number() * perSecond + cell.nanos() / nanosPerTick);
      }
      case TIME ->
          (row, cell) -> data.set(row, width, cell.number() / Cell.tenTo(9 - type.scale()));
      default ->
          (row, cell) -> {
            if (cell.form() == Cell.Form.WIDE) {
              putWide(data, row, width, cell.decimal().unscaledValue());
            } else {
              data.set(row, width, cell.number());
            }
          };
    };
  }

  private static void putWide(BufferView data, int row, int width, BigInteger value) {
    int words = width / Long.BYTES;
    for (int word = 0; word < words; word++) {
      data.setLong((long) row * words + word, value.shiftRight(word * Long.SIZE).longValue());
    }
  }
}
