package io.floe.gate.cast;

import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Packer;
import java.time.ZoneId;

/**
 * Casts JSON text, or the text of a PostgreSQL array, to a packed array, map or tuple. Each element
 * takes the cast that a column of its type would. The type bounds the depth, whatever the text.
 */
final class NestedCast implements Cast {
  private final Packer packer = new Packer();
  private final ElementCast root;

  NestedCast(ColumnType type, ZoneId zone) {
    root = ElementCast.of(new Column("", type, false), zone, packer);
  }

  @Override
  public CastOutcome apply(Cell cell) {
    packer.clear();
    CastOutcome outcome = root.addText(cell);
    packer.copyTo(cell);
    return outcome;
  }
}
