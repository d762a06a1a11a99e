package io.floe.gate.cast;

import io.floe.batch.BufferView;
import io.floe.batch.TargetVectors;
import io.floe.batch.Vectors;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;

/**
 * Casts a whole column at once, where that only multiplies its numbers by a power of ten. Such a
 * cast keeps their order, so if the least and the greatest fit, all do. Any other batch is cast
 * value by value.
 */
final class BulkCast {
  private BulkCast() {}

  /**
   * Returns false, and leaves the target empty, if the cast is not of that kind or a value does not
   * fit.
   */
  static boolean fill(
      ColumnMapping mapping, MappedColumnReader reader, FieldVector source, FieldVector target) {
    Column input = mapping.input().orElseThrow().column();
    ColumnType from = input.type();
    ColumnType to = mapping.target().type();
    ColumnType declared = mapping.declared().map(column -> Cast.typeOf(column.type())).orElse(to);
    if (mapping.mask().isPresent() || mapping.format().reinterprets() || !to.isPlain()) {
      return false;
    }
    if (source instanceof Float8Vector
        && Stream.of(from, declared, to).allMatch(ColumnType.FLOAT64::equals)) {
      Vectors.share(source, target);
      return true;
    }
    int digits =
        (to.kind() == ColumnType.Kind.TIMESTAMP ? TargetVectors.tickDigits(to) : to.scale())
            - from.scale();
    return source instanceof BigIntVector
        && keepsDigits(from, declared)
        && keepsDigits(from, to)
        && digits <= 18
        && from.kind() != ColumnType.Kind.BOOLEAN
        && (from.kind() != ColumnType.Kind.TIMESTAMP || input.zone().equals(ZoneOffset.UTC))
        && scale(reader, source, Cell.tenTo(digits), (BaseFixedWidthVector) target);
  }

  private static boolean keepsDigits(ColumnType from, ColumnType to) {
    return (from.kind() == to.kind() || (isNumber(from) && isNumber(to)))
        && (to.scale() >= from.scale() || to.equals(ColumnType.ANY_DECIMAL));
  }

  private static boolean isNumber(ColumnType type) {
    return type.kind() == ColumnType.Kind.INTEGER || type.kind() == ColumnType.Kind.DECIMAL;
  }

  private static boolean scale(
      MappedColumnReader reader, FieldVector source, long factor, BaseFixedWidthVector target) {
    BufferView values = BufferView.of(source.getDataBuffer());
    int rows = source.getValueCount();
    // A NULL's place holds a zero, which fits every type.
    long least = 0;
    long greatest = 0;
    for (int row = 0; row < rows; row++) {
      long value = values.getLong(row);
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    if (least < Long.MIN_VALUE / factor
        || greatest > Long.MAX_VALUE / factor
        || !reader.fits(least)
        || !reader.fits(greatest)) {
      return false;
    }
    int width = target.getTypeWidth();
    if (width == Long.BYTES && factor == 1) {
      Vectors.share(source, target);
      return true;
    }
    try (ArrowBuf data = source.getAllocator().buffer((long) rows * width)) {
      multiply(values, rows, factor, BufferView.of(data), width);
      Vectors.load(target, rows, Vectors.nulls(source), data);
    }
    return true;
  }

  private static void multiply(
      BufferView values, int rows, long factor, BufferView target, int width) {
    for (int row = 0; row < rows; row++) {
      target.set(row, width, values.getLong(row) * factor);
    }
  }
}
