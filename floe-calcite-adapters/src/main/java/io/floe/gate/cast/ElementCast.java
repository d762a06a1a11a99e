package io.floe.gate.cast;

import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.JsonText;
import io.floe.type.Packer;
import io.floe.type.Storage;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Casts the values at one position of a nested type, such as an array's elements or a map's keys,
 * and adds them to a packer.
 */
interface ElementCast {
  static ElementCast of(Column column, ZoneId zone, Packer packer) {
    return of(column, zone, packer, type -> Optional.empty());
  }

  /** The last argument is as {@link NotationCasts#elementsOf} gives it. */
  static ElementCast of(
      Column column, ZoneId zone, Packer packer, Function<ColumnType, Optional<Cast>> notation) {
    if (!(column.type().storage() instanceof Storage.Nested nested)) {
      return new LeafElementCast(column, zone, packer, notation.apply(column.type()));
    }
    List<Column> parts =
        nested.shape() == Storage.Shape.MAP ? nested.entry().parts() : nested.parts();
    return new NestedElementCast(
        nested, parts.stream().map(part -> of(part, zone, packer, notation)).toList(), packer);
  }

  /** Adds the value at which the parser stands. */
  CastOutcome addJson(JsonText json);

  /** Adds a value that is given as text, or NULL. It may change the cell. */
  CastOutcome addText(Cell cell);

  /** As {@link #addText}, for a word without quotes, which may be a number or a boolean. */
  default CastOutcome addWord(Cell cell) {
    return addText(cell);
  }

  /** Adds the array whose opening brace comes next. */
  default CastOutcome addArray(ArrayLiteral array) {
    return CastOutcome.FAILED;
  }
}
