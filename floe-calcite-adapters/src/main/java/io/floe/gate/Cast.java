package io.floe.gate;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Cell;
import io.floe.batch.CellText;
import io.floe.batch.ColumnType;
import io.floe.config.DeclaredType;

/** Changes a cell that is not NULL into a value of one type, or says that it has no equal there. */
@FunctionalInterface
interface Cast {
  Fit apply(Cell cell);

  static Cast to(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> cell -> Fit.exactIf(NumberCasts.toBoolean(cell));
      case INTEGER -> cell -> Fit.exactIf(NumberCasts.toInteger(cell, type));
      case DECIMAL -> cell -> Fit.exactIf(NumberCasts.toDecimal(cell, type));
      case FLOAT ->
          type.precision() == Float.SIZE
              ? FloatCasts::toFloat32
              : cell -> Fit.exactIf(FloatCasts.toFloat64(cell));
      case TEXT, BINARY -> Cast::toText;
      case DATE -> cell -> Fit.exactIf(TemporalCasts.toDate(cell, type));
      case TIMESTAMP -> cell -> TemporalCasts.toTimestamp(cell, type);
    };
  }

  /** The cast to a contract's declared type, on the way to the target's. */
  static Cast to(DeclaredType declared, ColumnType target) {
    return switch (declared) {
      case STRING -> to(ColumnType.TEXT);
      case BOOLEAN -> to(ColumnType.BOOLEAN);
      case INT8 -> to(ColumnType.signed(8));
      case INT16 -> to(ColumnType.signed(16));
      case INT32 -> to(ColumnType.signed(32));
      case INT64 -> to(ColumnType.signed(64));
      case UINT8 -> to(ColumnType.unsigned(8));
      case UINT16 -> to(ColumnType.unsigned(16));
      case UINT32 -> to(ColumnType.unsigned(32));
      case UINT64 -> to(ColumnType.unsigned(64));
      // Only a Float32 target is a reason to round.
      case FLOAT32 ->
          target.equals(ColumnType.FLOAT32)
              ? to(target)
              : cell -> Fit.exactIf(FloatCasts.toFloat32Range(cell));
      case FLOAT64 -> to(ColumnType.FLOAT64);
      case DECIMAL -> to(ColumnType.ANY_DECIMAL);
      case DATE -> to(ColumnType.DATE);
      case DATETIME -> to(ColumnType.timestamp(9));
    };
  }

  default Cast andThen(Cast next) {
    return cell -> {
      Fit first = apply(cell);
      Fit second = first == Fit.FAILED ? first : next.apply(cell);
      return second == Fit.EXACT ? first : second;
    };
  }

  private static Fit toText(Cell cell) {
    if (cell.form() != Cell.Form.TEXT && cell.form() != Cell.Form.BINARY) {
      cell.setText(requireNonNull(CellText.of(cell)));
    }
    return Fit.EXACT;
  }
}
