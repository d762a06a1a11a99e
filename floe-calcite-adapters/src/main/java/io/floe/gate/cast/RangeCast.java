package io.floe.gate.cast;

import io.floe.config.OutOfRange;
import io.floe.type.Cell;
import io.floe.type.ColumnType;
import java.time.ZoneId;
import java.util.Optional;

/**
 * Applies {@code out_of_range} to a date or a timestamp that failed its cast for its range alone.
 */
final class RangeCast {
  private RangeCast() {}

  /** Absent if such values are rejected. */
  static Optional<Cast> of(ColumnMapping mapping, ZoneId zone) {
    ColumnType type = mapping.checkedType();
    if (mapping.outOfRange() == OutOfRange.REJECT || !isDated(type)) {
      return Optional.empty();
    }
    Cast last =
        Cast.to(unbounded(type), zone).andThen(cell -> replace(cell, type, mapping.outOfRange()));
    return Optional.of(
        mapping
            .declared()
            .map(column -> Cast.to(unbounded(Cast.typeOf(column.type()))).andThen(last))
            .orElse(last));
  }

  private static CastOutcome replace(Cell cell, ColumnType type, OutOfRange rule) {
    boolean isLate = cell.number() > type.max();
    long nearest = isLate ? type.max() : type.min();
    if (type.holds(cell.number())) {
      return CastOutcome.FAILED;
    }
    if (rule == OutOfRange.SET_NULL) {
      cell.setNull();
    } else if (type.kind() == ColumnType.Kind.DATE) {
      cell.setDate(nearest);
    } else {
      cell.setTimestamp(
          nearest, isLate ? (int) (Cell.SECOND_NANOS - Cell.tenTo(9 - type.scale())) : 0);
    }
    return CastOutcome.OUT_OF_RANGE;
  }

  private static ColumnType unbounded(ColumnType type) {
    return isDated(type)
        ? new ColumnType(
            type.kind(), type.precision(), type.scale(), Long.MIN_VALUE, Long.MAX_VALUE)
        : type;
  }

  static boolean isDated(ColumnType type) {
    return type.isPlain()
        && (type.kind() == ColumnType.Kind.DATE || type.kind() == ColumnType.Kind.TIMESTAMP);
  }
}
