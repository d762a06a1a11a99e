package io.floe.type;

import java.time.LocalDate;
import java.util.List;
import java.util.function.Predicate;

/**
 * A column's data type: its kind, its size and the range of its values.
 *
 * @param precision bits for an integer or a float; digits for a decimal, where 0 is any number;
 *     bytes for text of a fixed size
 * @param scale digits after the point, of a decimal or of a timestamp's seconds
 * @param min the least integer, epoch day or epoch second
 * @param max the greatest; for an unsigned 64-bit integer, as far as a long goes
 * @param storage the details of a ClickHouse type that SQL lacks, such as a UUID or an Array
 */
public record ColumnType(Kind kind, int precision, int scale, long min, long max, Storage storage) {
  public static final ColumnType BOOLEAN = new ColumnType(Kind.BOOLEAN, 0, 0, 0, 1);
  public static final ColumnType FLOAT32 = new ColumnType(Kind.FLOAT, 32, 0, 0, 0);
  public static final ColumnType FLOAT64 = new ColumnType(Kind.FLOAT, 64, 0, 0, 0);
  public static final ColumnType ANY_DECIMAL = decimal(0, 0);
  public static final ColumnType TEXT = new ColumnType(Kind.TEXT, 0, 0, 0, 0);
  public static final ColumnType BINARY = new ColumnType(Kind.BINARY, 0, 0, 0, 0);
  public static final ColumnType DATE = date(LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31));

  /** The type of a VALUES column or a parameter whose values differ in type. */
  public static final ColumnType MIXED = TEXT.keptAs(Storage.Simple.MIXED);

  public ColumnType(Kind kind, int precision, int scale, long min, long max) {
    this(kind, precision, scale, min, max, Storage.Simple.PLAIN);
  }

  /** A family of types. Every timestamp is in UTC. */
  public enum Kind {
    BOOLEAN,
    INTEGER,
    FLOAT,
    DECIMAL,
    TEXT,
    BINARY,
    DATE,
    TIMESTAMP,
    /** Only target columns have it: a query gives a time as text. */
    TIME
  }

  public static ColumnType signed(int bits) {
    return new ColumnType(Kind.INTEGER, bits, 0, -1L << (bits - 1), ~(-1L << (bits - 1)));
  }

  public static ColumnType unsigned(int bits) {
    return new ColumnType(Kind.INTEGER, bits, 0, 0, bits == 64 ? Long.MAX_VALUE : (1L << bits) - 1);
  }

  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Kind.DECIMAL, precision, scale, 0, 0);
  }

  public static ColumnType date(LocalDate first, LocalDate last) {
    return new ColumnType(Kind.DATE, 0, 0, first.toEpochDay(), last.toEpochDay());
  }

  /** In the years 1 to 9999. */
  public static ColumnType timestamp(int digits) {
    return new ColumnType(
        Kind.TIMESTAMP,
        0,
        digits,
        DATE.min * Cell.DAY_SECONDS,
        (DATE.max + 1) * Cell.DAY_SECONDS - 1);
  }

  /** Within one day, or from -999:59:59 to 999:59:59. */
  public static ColumnType time(int digits, boolean ofDay) {
    return new ColumnType(
        Kind.TIME, 0, digits, ofDay ? 0 : -3_599_999, ofDay ? Cell.DAY_SECONDS - 1 : 3_599_999);
  }

  /** Shorter text is padded with zero bytes. */
  public static ColumnType fixedText(int bytes) {
    return new ColumnType(Kind.TEXT, bytes, 0, 0, 0);
  }

  public boolean isFixedText() {
    return kind == Kind.TEXT && precision > 0;
  }

  public ColumnType keptAs(Storage other) {
    return new ColumnType(kind, precision, scale, min, max, other);
  }

  public boolean isPlain() {
    return storage == Storage.Simple.PLAIN;
  }

  public boolean isMixed() {
    return storage == Storage.Simple.MIXED;
  }

  public boolean isVariant() {
    return storage instanceof Storage.Nested nested && nested.shape() == Storage.Shape.VARIANT;
  }

  /** The plain type of the vector that holds a target's values. */
  public ColumnType stored() {
    if (storage == Storage.Simple.IPV4) {
      return unsigned(32);
    }
    if (storage == Storage.Simple.IPV6) {
      return fixedText(AddressText.IPV6_BYTES);
    }
    return isPlain() ? this : BINARY;
  }

  public boolean holdsJson() {
    return anyPart(type -> type.storage instanceof Storage.Json);
  }

  public boolean holdsTimestamps() {
    return anyPart(type -> type.kind == Kind.TIMESTAMP);
  }

  /** Whether this type passes the test, or one at any depth inside it. */
  private boolean anyPart(Predicate<ColumnType> test) {
    List<Column> parts =
        storage instanceof Storage.Nested nested
            ? nested.parts()
            : storage instanceof Storage.Json json ? json.typedPaths() : List.of();
    return test.test(this) || parts.stream().anyMatch(part -> part.type().anyPart(test));
  }

  /** This type, narrowed to a range. */
  public ColumnType within(long least, long greatest) {
    return new ColumnType(
        kind,
        precision,
        scale,
        /* min= */ Math.max(min, least),
        /* max= */ Math.min(max, greatest));
  }

  public boolean holds(long value) {
    return value >= min && value <= max;
  }

  public boolean isUnsigned64() {
    return kind == Kind.INTEGER && precision == 64 && min == 0;
  }

  /** SQL has no unsigned types, so the next wider signed one stands in. */
  public ColumnType asSigned() {
    if (kind != Kind.INTEGER || min < 0) {
      return this;
    }
    return isUnsigned64() ? decimal(20, 0) : signed(2 * precision);
  }

  public boolean isBytes() {
    return kind == Kind.TEXT || kind == Kind.BINARY;
  }

  /** In SQL's words, for messages. */
  @Override
  public String toString() {
    return switch (kind) {
      case INTEGER -> (min == 0 ? "unsigned " : "") + precision + "-bit INTEGER";
      case DECIMAL -> precision == 0 ? "DECIMAL" : "DECIMAL(" + precision + ", " + scale + ")";
      default -> isMixed() ? "MIXED" : kind.name();
    };
  }
}
