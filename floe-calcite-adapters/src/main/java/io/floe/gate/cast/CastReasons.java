package io.floe.gate.cast;

import io.floe.batch.VectorEncoding;
import io.floe.config.Schema;
import io.floe.config.option.Keywords;
import io.floe.type.Cell;
import io.floe.type.ColumnType;
import io.floe.type.Storage;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;

/**
 * Says why a value failed its cast. It is asked only then, so the casts themselves keep no reason.
 */
final class CastReasons {
  private CastReasons() {}

  static String ofMark(VectorEncoding.Mark mark, ColumnMapping mapping) {
    return mark == VectorEncoding.Mark.UNCONVERTIBLE
        ? "a character that the source cannot convert to UTF-8 for " + mapping.targetType()
        : (mark == VectorEncoding.Mark.UNDECIDED
                ? "the row's filter"
                : "the expression for " + mapping.targetType())
            + " cannot be computed from a value that its type cannot express";
  }

  /** Takes the value before its cast. */
  static String of(Cell value, ColumnMapping mapping, ZoneId zone) {
    Optional<Schema.Declared> declared = mapping.declared();
    ColumnType type = mapping.checkedType();
    ColumnType source = mapping.input().orElseThrow().column().type();
    if (declared.isPresent() && fails(Cast.to(declared.get().type(), type), value)) {
      return misfit(value, Cast.typeOf(declared.get().type()), zone)
          + " the declared type "
          + Keywords.of(declared.get().type());
    }
    if (mapping.mask().isPresent()) {
      return "the masked value does not fit " + mapping.targetType();
    }
    if (type.storage() instanceof Storage.Nested && !fails(Cast.to(type, source, zone), value)) {
      return "another length than the other arrays of its Nested column";
    }
    return misfit(value, type, zone) + " " + mapping.targetType();
  }

  /** Words that the type's name completes. */
  private static String misfit(Cell value, ColumnType type, ZoneId zone) {
    Storage storage = type.storage();
    if (storage instanceof Storage.Labels) {
      return "not a label of";
    }
    if (storage instanceof Storage.Json) {
      return "not an object that is kept unchanged by";
    }
    if (storage instanceof Storage.Nested) {
      return type.isVariant()
          ? "not held unchanged by any member of"
          : "a shape or an element that does not fit";
    }
    return switch (type.kind()) {
      case BOOLEAN -> "neither true nor false for";
      case INTEGER, DECIMAL, FLOAT -> ofNumber(value, type);
      case TEXT, BINARY ->
          type.isFixedText() ? "more than " + type.precision() + " bytes for" : "not a valid";
      case DATE, TIMESTAMP -> ofTime(value, type, zone);
      case TIME ->
          fails(Cast.to(ColumnType.time(9, false)), value) ? "not a time for" : "out of range for";
    };
  }

  private static String ofNumber(Cell value, ColumnType type) {
    Cell number = copyOf(value);
    if (!NumberCasts.toExact(number)) {
      return "not a finite number for";
    }
    if (type.kind() == ColumnType.Kind.FLOAT) {
      return "too many digits, or out of range, for";
    }
    if (number.decimal().stripTrailingZeros().scale() > type.scale()) {
      return type.scale() == 0
          ? "not a whole number for"
          : "more than "
              + type.scale()
              + (type.scale() == 1 ? " decimal place for" : " decimal places for");
    }
    return fails(Cast.to(type), number)
        ? "out of range for"
        : "a text with a point or an exponent for";
  }

  private static String ofTime(Cell value, ColumnType type, ZoneId zone) {
    Cell time = copyOf(value);
    CastOutcome outcome =
        Cast.to(
                ColumnType.timestamp(9),
                type.kind() == ColumnType.Kind.DATE ? ZoneOffset.UTC : zone)
            .apply(time);
    if (outcome == CastOutcome.AMBIGUOUS) {
      return "no single instant for";
    }
    if (outcome.failed()) {
      return "not a valid date or timestamp for";
    }
    return type.kind() == ColumnType.Kind.DATE && fails(Cast.to(ColumnType.DATE), value)
        ? "a time of day or an offset for"
        : "out of range for";
  }

  private static boolean fails(Cast cast, Cell value) {
    return cast.apply(copyOf(value)).failed();
  }

  private static Cell copyOf(Cell value) {
    Cell copy = new Cell();
    copy.copyFrom(value);
    return copy;
  }
}
