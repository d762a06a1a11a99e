package io.floe.batch;

import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Packer;
import io.floe.type.Storage;
import io.floe.type.Unpacker;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Unpacks a column of arrays, maps or tuples into Arrow's own vectors for them. */
public final class NestedVectors {
  private final ColumnType type;
  private final FieldVector vector;
  private final List<NestedVectors> parts = new ArrayList<>();
  private final Cell cell = new Cell();
  private TargetVectors.Store store = (row, value) -> {};
  private int count;

  private NestedVectors(ColumnType type, FieldVector vector) {
    this.type = type;
    this.vector = vector;
    if (type.storage() instanceof Storage.Nested nested) {
      for (Column part : nested.parts()) {
        parts.add(new NestedVectors(part.type(), vector.getChildrenFromFields().get(parts.size())));
      }
    }
  }

  /** The field under which a column is sent. */
  public static Field field(Column column) {
    if (!(column.type().storage() instanceof Storage.Nested nested)) {
      return TargetVectors.field(column);
    }
    ArrowType type =
        switch (nested.shape()) {
          case ARRAY -> new ArrowType.List();
          case MAP -> new ArrowType.Map(false);
          case TUPLE, NAMED_TUPLE, VARIANT -> new ArrowType.Struct();
        };
    return new Field(
        column.name(),
        FieldType.notNullable(type),
        nested.parts().stream().map(NestedVectors::field).toList());
  }

  /**
   * The vector to send for a column, unpacked if its type is nested, in which case only a variant
   * may be NULL. A new one is given to the owner.
   */
  public static FieldVector unpack(Column column, FieldVector packed, BatchBuilder owner) {
    if (!(column.type().storage() instanceof Storage.Nested)) {
      return packed;
    }
    NestedVectors root =
        new NestedVectors(
            column.type(), owner.add(field(column).createVector(packed.getAllocator())));
    // Arrow cannot write a list that has no buffers, even an empty one.
    root.vector.setInitialCapacity(1);
    root.vector.allocateNew();
    // A store needs its size beforehand, so the first pass only counts.
    root.addAll(packed);
    root.allocate();
    root.addAll(packed);
    root.vector.setValueCount(root.count);
    return root.vector;
  }

  private void addAll(FieldVector packed) {
    CellReader rows = new CellReader(ColumnType.BINARY, packed);
    for (int row = 0; row < packed.getValueCount(); row++) {
      rows.readRaw(row, cell);
      if (cell.form() == Cell.Form.NULL) {
        Packer none = new Packer();
        none.endList(none.beginList(), parts.size());
        parts.forEach(part -> none.beginList());
        none.copyTo(cell);
      }
      add(new Unpacker(cell));
    }
  }

  private void allocate() {
    if (parts.isEmpty()) {
      store = TargetVectors.allocate(type, vector, count);
    }
    parts.forEach(NestedVectors::allocate);
    count = 0;
  }

  private void add(Unpacker values) {
    if (parts.isEmpty()) {
      values.next(cell);
      if (cell.form() != Cell.Form.NULL) {
        store.put(count, cell);
      }
    } else if (vector instanceof ListVector list) {
      int size = values.listSize();
      list.startNewValue(count);
      list.endValue(count, size);
      for (int i = 0; i < size; i++) {
        parts.get(0).add(values);
      }
    } else {
      int size = values.listSize();
      ((StructVector) vector).setIndexDefined(count);
      for (int i = 0; i < size; i++) {
        parts.get(i).add(values);
      }
    }
    count++;
  }
}
