package io.floe.source;

import io.floe.type.ColumnType;

/**
 * What a column's declared type says about its values, beyond the type that they are read as. A
 * UUID is read as text, for one. It decides the type of a column in a drafted table.
 *
 * @param guess why the type may not fit every value; empty if it is certain
 */
public record TypeHint(ColumnType type, String guess) {
  public static TypeHint of(ColumnType type) {
    return new TypeHint(type, "");
  }
}
