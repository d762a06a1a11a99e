package io.floe.type;

/** One column of a batch, read a value at a time. */
@FunctionalInterface
public interface ColumnValues {
  void read(int row, Cell cell);
}
