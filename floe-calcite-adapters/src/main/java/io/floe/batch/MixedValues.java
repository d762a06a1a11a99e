package io.floe.batch;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;

/**
 * Packs the values of a {@link ColumnType#MIXED} column, each as a column of its own type reads it.
 */
final class MixedValues {
  private final Packer packer = new Packer();
  private final Cell cell = new Cell();

  /** For an object as {@link RowReader} gives it. */
  byte[] pack(Object value) {
    if (value instanceof Boolean flag) {
      cell.setBoolean(flag);
    } else if (value instanceof BigDecimal decimal) {
      cell.setDecimal(decimal);
    } else if (value instanceof Double real) {
      cell.setFloat64(real);
    } else if (value instanceof Float real) {
      cell.setFloat32(real);
    } else if (value instanceof Number whole) {
      cell.setExact(whole.longValue(), 0);
    } else if (value instanceof LocalDate date) {
      cell.setDate(date.toEpochDay());
    } else if (value instanceof LocalDateTime time) {
      cell.setWallClock(time.toEpochSecond(ZoneOffset.UTC), time.get(ChronoField.NANO_OF_SECOND));
    } else {
      byte[] bytes = RowStream.toBytes(value);
      cell.setBytes(
          value instanceof byte[] ? Cell.Form.BINARY : Cell.Form.TEXT, bytes, 0, bytes.length);
    }
    packer.add(cell);
    return packer.cut(0).array();
  }
}
