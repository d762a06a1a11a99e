package io.floe.type;

import io.floe.batch.NestedVectors;
import java.util.List;

/**
 * Describes a ClickHouse type that SQL lacks, such as a UUID, an Enum, JSON or an Array, and how
 * its values are held. Queries and checks see only the type's kind, which is text or a decimal.
 */
public sealed interface Storage {
  /** The types that need no further description. */
  enum Simple implements Storage {
    /** An ordinary SQL type, which its kind describes fully. */
    PLAIN,
    /** Kept as its text in lower case: ClickHouse may reorder 16 plain bytes. */
    UUID,
    IPV4,
    IPV6,
    /**
     * Only a query's columns have it: each value is {@link Packer packed}, and so has a type of its
     * own.
     */
    MIXED
  }

  /** An integer of 128 or 256 bits, kept as its digits, since LowCardinality takes no bytes. */
  record WideInteger(int bits, boolean signed) implements Storage {}

  /** An Enum, kept as its label. */
  record Labels(List<String> labels) implements Storage {}

  /**
   * A JSON object, kept as its text.
   *
   * @param typedPaths the members that have a type of their own, named by their dotted paths
   */
  record Json(List<Column> typedPaths) implements Storage {}

  /**
   * An array, a map or a tuple. It passes the gate {@link Packer packed} into bytes, so that keys
   * and row selections treat it as they treat text, and {@link NestedVectors} unpacks it to be
   * sent.
   *
   * @param parts an array's element, a map's entry, which is a tuple of two, or a tuple's members
   */
  record Nested(Shape shape, List<Column> parts) implements Storage {
    public static Nested array(Column element) {
      return new Nested(Shape.ARRAY, List.of(element));
    }

    public static Nested map(Column key, Column value) {
      Nested entry = new Nested(Shape.TUPLE, List.of(key.named("key"), value.named("value")));
      return new Nested(
          Shape.MAP, List.of(new Column("entries", ColumnType.TEXT.keptAs(entry), false)));
    }

    /** What a value holds at that position. */
    public Column part(int position) {
      return parts.get(shape == Shape.ARRAY || shape == Shape.MAP ? 0 : position);
    }

    /** The tuple of a map's key and value. */
    public Nested entry() {
      return (Nested) parts.get(0).type().storage();
    }
  }

  /** The kinds of {@link Nested}. */
  enum Shape {
    ARRAY,
    MAP,
    /** Its members are named by their positions, from 1. */
    TUPLE,
    NAMED_TUPLE
  }
}
