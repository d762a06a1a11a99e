package io.floe.gate.cast;

import static java.util.Objects.requireNonNull;

import io.floe.config.DeclaredType;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.ColumnType;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Converts a cell that is not NULL to one type, in place, and tells whether the value was kept. */
@FunctionalInterface
public interface Cast {
  CastOutcome apply(Cell cell);

  static Cast to(ColumnType type) {
    return to(type, ZoneOffset.UTC);
  }

  /** The zone is that of a timestamp which carries none. */
  static Cast to(ColumnType type, ZoneId zone) {
    return to(type, ColumnType.TEXT, zone);
  }

  /**
   * For the values of a source's type, which decides how an array's elements are read, and which
   * member of a variant is theirs.
   */
  static Cast to(ColumnType type, ColumnType source, ZoneId zone) {
    if (!type.isPlain()) {
      return StorageCasts.to(type, source, zone);
    }
    return switch (type.kind()) {
      case BOOLEAN -> cell -> CastOutcome.exactIf(NumberCasts.toBoolean(cell));
      case INTEGER -> cell -> CastOutcome.exactIf(NumberCasts.toInteger(cell, type));
      case DECIMAL -> cell -> CastOutcome.exactIf(NumberCasts.toDecimal(cell, type));
      case FLOAT ->
          type.precision() == Float.SIZE
              ? FloatCasts::toFloat32
              : cell -> CastOutcome.exactIf(FloatCasts.toFloat64(cell));
      case TEXT, BINARY -> cell -> toText(cell, type);
      case DATE -> cell -> CastOutcome.exactIf(TemporalCasts.toDate(cell, type));
      case TIMESTAMP -> cell -> TemporalCasts.toTimestamp(cell, type, zone);
      case TIME -> cell -> TemporalCasts.toTime(cell, type);
    };
  }

  /** The cast to a contract's declared type, on the way to the target's. */
  static Cast to(DeclaredType declared, ColumnType target) {
    // Only a Float32 target is a reason to round.
    if (declared == DeclaredType.FLOAT32 && !target.equals(ColumnType.FLOAT32)) {
      return cell -> CastOutcome.exactIf(FloatCasts.toFloat32Range(cell));
    }
    return declared == DeclaredType.TIME ? TemporalCasts::toTimeOfDay : to(typeOf(declared));
  }

  static ColumnType typeOf(DeclaredType declared) {
    return switch (declared) {
      case STRING -> ColumnType.TEXT;
      case BOOLEAN -> ColumnType.BOOLEAN;
      case INT8 -> ColumnType.signed(8);
      case INT16 -> ColumnType.signed(16);
      case INT32 -> ColumnType.signed(32);
      case INT64 -> ColumnType.signed(64);
      case UINT8 -> ColumnType.unsigned(8);
      case UINT16 -> ColumnType.unsigned(16);
      case UINT32 -> ColumnType.unsigned(32);
      case UINT64 -> ColumnType.unsigned(64);
      case FLOAT32 -> ColumnType.FLOAT32;
      case FLOAT64 -> ColumnType.FLOAT64;
      case DECIMAL -> ColumnType.ANY_DECIMAL;
      case DATE -> ColumnType.DATE;
      case DATETIME -> ColumnType.timestamp(9);
      case TIME -> ColumnType.time(9, true);
    };
  }

  default Cast andThen(Cast next) {
    return cell -> {
      CastOutcome first = apply(cell);
      return first.failed() ? first : first.and(next.apply(cell));
    };
  }

  private static CastOutcome toText(Cell cell, ColumnType type) {
    if (cell.form() != Cell.Form.TEXT && cell.form() != Cell.Form.BINARY) {
      cell.setText(requireNonNull(CellText.of(cell)));
    }
    return CastOutcome.exactIf(!type.isFixedText() || cell.length() <= type.precision());
  }
}
