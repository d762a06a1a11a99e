package io.floe.type;

import io.floe.batch.RowReader;

/** Serializes the values of a {@link ColumnType#MIXED} column, each with its own type. */
public final class MixedValues {
  private final Packer packer = new Packer();
  private final Cell cell = new Cell();

  /** For an object as {@link RowReader} gives it. */
  public byte[] pack(Object value) {
    cell.setValue(value);
    packer.add(cell);
    return packer.cut(0).array();
  }
}
