package io.floe.gate;

import io.floe.batch.Cell;
import io.floe.batch.Column;
import io.floe.batch.JsonText;
import io.floe.batch.Packer;
import io.floe.batch.Storage;
import java.time.ZoneId;
import java.util.List;

/** One place in a nested type. It casts the values that stand there, and adds them to a packer. */
interface Element {
  static Element of(Column column, ZoneId zone, Packer packer) {
    if (!(column.type().storage() instanceof Storage.Nested nested)) {
      return new LeafElement(column, zone, packer);
    }
    List<Column> parts =
        nested.shape() == Storage.Shape.MAP ? nested.entry().parts() : nested.parts();
    return new NestedElement(
        nested, parts.stream().map(part -> of(part, zone, packer)).toList(), packer);
  }

  /** Adds the value at which the parser stands. */
  Fit addJson(JsonText json);

  /** Adds a value that is given as text, or NULL. It may change the cell. */
  Fit addText(Cell cell);

  /** As {@link #addText}, for a word without quotes, which may be a number or a boolean. */
  default Fit addWord(Cell cell) {
    return addText(cell);
  }

  /** Adds the array whose opening brace comes next. */
  default Fit addArray(PostgresArray array) {
    return Fit.FAILED;
  }
}
