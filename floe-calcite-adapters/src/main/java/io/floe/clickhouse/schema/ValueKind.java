package io.floe.clickhouse.schema;

import io.floe.clickhouse.table.TargetTable;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** A family of types. A column may widen within its own, and never passes into another. */
public enum ValueKind {
  NUMBER,
  TEXT,
  TIME,
  BOOLEAN,
  BYTES;

  /** A String holds text and bytes alike, so a created column's comment tells them apart. */
  private static final String BYTES_MARK = "[bytes]";

  public static ValueKind of(ColumnType type) {
    return switch (type.kind()) {
      case INTEGER, DECIMAL, FLOAT -> NUMBER;
      case DATE, TIMESTAMP -> TIME;
      case BOOLEAN -> BOOLEAN;
      case BINARY -> BYTES;
      // A query gives a time of day as text.
      case TEXT, TIME -> TEXT;
    };
  }

  /**
   * The kinds that a target's column is meant for. All of them if its type is unknown, or takes any
   * value.
   */
  static Set<ValueKind> heldBy(TargetTable table, TargetTable.Field field) {
    Optional<ColumnType> type =
        table.known(field.name()).map(Column::type).filter(known -> !known.isVariant());
    if (type.isEmpty()) {
      return EnumSet.allOf(ValueKind.class);
    }
    if (field.comment().endsWith(BYTES_MARK)) {
      return Set.of(BYTES);
    }
    ValueKind own = of(type.get());
    if (TableMark.entityOf(table).isPresent()) {
      return Set.of(own);
    }
    // People keep bytes in a String, and flags in a UInt8.
    return own == TEXT
        ? Set.of(TEXT, BYTES)
        : type.get().equals(ColumnType.unsigned(8)) ? Set.of(NUMBER, BOOLEAN) : Set.of(own);
  }

  /** The comment for a created column of this kind. */
  String commented(String remarks) {
    return this == BYTES ? (remarks + " " + BYTES_MARK).strip() : remarks;
  }
}
