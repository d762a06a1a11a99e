package io.floe.type;

import io.floe.batch.RowReader;

/**
 * Packs the values of a {@link ColumnType#MIXED} column, each as a column of its own type reads it.
 */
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
