package io.floe.type;

import io.floe.batch.NestedVectors;
import java.util.List;
import java.util.stream.IntStream;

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

  /**
   * What a source's text stands for, where its characters alone would mislead. Only a query's
   * columns have one.
   */
  enum Notation implements Storage {
    /** A CHAR(n), whose trailing blanks do not count where it is compared. */
    PADDED,
    /** Zeros and ones, which as a number are binary. */
    BITS,
    /** A PostgreSQL array of such texts. */
    BITS_ARRAY,
    /** A PostgreSQL array of binary values, each in hex. */
    BYTES_ARRAY,
    /** The text of a Variant or Dynamic value, which does not tell its type. */
    VARIANT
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
   * @param geometry ClickHouse's name for it if it is a geo type, and else empty
   */
  record Nested(Shape shape, List<Column> parts, String geometry) implements Storage {
    public Nested(Shape shape, List<Column> parts) {
      this(shape, parts, "");
    }

    /** Each member is named by its ClickHouse type. */
    public static Nested variant(List<Column> members) {
      return new Nested(
          Shape.VARIANT,
          IntStream.range(0, members.size())
              .mapToObj(
                  i ->
                      new Column(
                          String.valueOf(i + 1),
                          ColumnType.TEXT.keptAs(array(members.get(i))),
                          false))
              .toList());
    }

    /** The members of a variant. */
    public List<Column> members() {
      return parts.stream().map(part -> ((Nested) part.type().storage()).part(0)).toList();
    }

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
    NAMED_TUPLE,
    /** A tuple with an array for each type that a value may have. One of them holds the value. */
    VARIANT
  }
}
