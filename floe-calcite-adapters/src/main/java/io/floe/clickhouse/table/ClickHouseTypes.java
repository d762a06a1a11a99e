package io.floe.clickhouse.table;

import com.google.common.collect.ImmutableMap;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Storage;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Maps ClickHouse's type names to column types, with the ranges that they were measured to hold.
 *
 * @param wideTimestamps whether the server's DateTime64 goes beyond the years of a Date32
 */
public record ClickHouseTypes(boolean wideTimestamps) {
  /** For values that are read, or whose server is not known. */
  public static final ClickHouseTypes WIDEST = new ClickHouseTypes(true);

  private static final ColumnType DATE = ColumnType.date(LocalDate.EPOCH, LocalDate.of(2149, 6, 6));
  private static final ColumnType DATE32 =
      ColumnType.date(LocalDate.of(1900, 1, 1), LocalDate.of(2299, 12, 31));
  private static final ColumnType DATETIME = ColumnType.timestamp(0).within(0, 0xFFFF_FFFFL);

  private static final Pattern INTEGER = Pattern.compile("(U?)Int(\\d+)");

  /** A typed path is read and printed in its own zone, with no offset. Only UTC is unambiguous. */
  private static final Pattern ZONED_PATH =
      Pattern.compile("\\bDateTime(64)?+\\b(?!\\((\\d, )?'UTC'\\))");

  /** What each geo type is made of. */
  private static final Map<String, String> GEOMETRIES =
      ImmutableMap.of(
          "Point",
          "Tuple(Float64, Float64)",
          "LineString",
          "Array(Point)",
          "Polygon",
          "Array(Ring)",
          "MultiLineString",
          "Array(LineString)",
          "MultiPolygon",
          "Array(Polygon)",
          "Ring",
          "Array(Point)");

  /**
   * The types that a Dynamic gets, in the order in which they are tried for a value that none is
   * made for.
   */
  private static final List<String> DYNAMIC_TYPES =
      List.of(
          "Int64",
          "Decimal(76, 30)",
          "Float64",
          "Float32",
          "Date32",
          "DateTime64(9, 'UTC')",
          "DateTime64(6, 'UTC')",
          "String",
          "Bool");

  /** The column for a type as system.columns prints it, if the driver knows its values exactly. */
  public Optional<Column> column(String name, String type) {
    return column(name, type, Optional.empty());
  }

  /** The same for the values of a query's column, whose type a Dynamic takes on. */
  Optional<Column> column(String name, String type, Optional<Column> fed) {
    TypeName parsed = TypeName.parse(type);
    if (!parsed.isVariant()) {
      return column(name, parsed);
    }
    List<String> types =
        switch (parsed.name()) {
          case "Variant" -> parsed.arguments();
          case "Geometry" -> List.copyOf(GEOMETRIES.keySet());
          default ->
              Stream.concat(fed.flatMap(ClickHouseTypes::ownType).stream(), DYNAMIC_TYPES.stream())
                  .distinct()
                  .toList();
        };
    List<Column> members =
        types.stream().flatMap(member -> column(member, TypeName.parse(member)).stream()).toList();
    return Optional.of(
            new Column(name, ColumnType.TEXT.keptAs(Storage.Nested.variant(members)), true))
        .filter(variant -> !members.isEmpty());
  }

  private static Optional<String> ownType(Column fed) {
    ColumnType type = fed.type();
    return Optional.ofNullable(
        switch (type.kind()) {
          case INTEGER -> "Int" + type.asSigned().precision();
          case DECIMAL ->
              type.precision() == 0 || type.precision() > 76
                  ? null
                  : "Decimal(%s, %s)".formatted(type.precision(), type.scale());
          case TIMESTAMP -> "DateTime64(%s, 'UTC')".formatted(type.scale());
          default -> null;
        });
  }

  /** A type with the same values, and no way of storing them that a query would have to allow. */
  public static String ofValues(String type) {
    TypeName whole = TypeName.parse(type);
    TypeName inner = whole.unwrapped();
    String bare =
        inner.name()
            + (inner.arguments().isEmpty() ? "" : "(" + String.join(", ", inner.arguments()) + ")");
    return whole.isNullable() ? "Nullable(" + bare + ")" : bare;
  }

  private Optional<Column> column(String name, TypeName type) {
    return exact(type.unwrapped())
        .filter(exact -> !type.isNullable() || !(exact.storage() instanceof Storage.Nested))
        .map(exact -> new Column(name, exact, type.isNullable()));
  }

  private Optional<ColumnType> exact(TypeName type) {
    Matcher integer = INTEGER.matcher(type.name());
    if (integer.matches()) {
      return Optional.of(integer(Integer.parseInt(integer.group(2)), integer.group(1).isEmpty()));
    }
    return switch (type.name()) {
      case "Bool" -> Optional.of(ColumnType.BOOLEAN);
      case "Float32" -> Optional.of(ColumnType.FLOAT32);
      case "Float64" -> Optional.of(ColumnType.FLOAT64);
      case "Decimal" -> Optional.of(ColumnType.decimal(type.number(0), type.number(1)));
      case "String" -> Optional.of(ColumnType.TEXT);
      case "FixedString" -> Optional.of(ColumnType.fixedText(type.number(0)));
      case "Date" -> Optional.of(DATE);
      case "Date32" -> Optional.of(DATE32);
      case "DateTime" -> Optional.of(DATETIME);
      case "DateTime64" -> Optional.of(dateTime64(type.number(0)));
      case "Time" -> Optional.of(ColumnType.time(0, false));
      case "Time64" -> Optional.of(ColumnType.time(type.number(0), false));
      default -> storage(type).map(ColumnType.TEXT::keptAs);
    };
  }

  private static ColumnType integer(int bits, boolean signed) {
    if (bits <= Long.SIZE) {
      return signed ? ColumnType.signed(bits) : ColumnType.unsigned(bits);
    }
    return ColumnType.decimal(bits == 128 ? 39 : 78, 0)
        .keptAs(new Storage.WideInteger(bits, signed));
  }

  private ColumnType dateTime64(int digits) {
    // The whole seconds whose every tick fits 64 bits.
    long seconds = Long.MAX_VALUE / Cell.tenTo(digits) - 1;
    long day = Duration.ofDays(1).toSeconds();
    return wideTimestamps
        ? ColumnType.timestamp(digits).within(-seconds, seconds)
        : ColumnType.timestamp(digits)
            .within(DATE32.min() * day, Math.min(seconds, (DATE32.max() + 1) * day - 1));
  }

  private Optional<Storage> storage(TypeName type) {
    if (GEOMETRIES.containsKey(type.name())) {
      return storage(TypeName.parse(GEOMETRIES.get(type.name())))
          .map(Storage.Nested.class::cast)
          .map(parts -> new Storage.Nested(parts.shape(), parts.parts(), type.name()));
    }
    return switch (type.name()) {
      case "UUID" -> Optional.of(Storage.Simple.UUID);
      case "IPv4" -> Optional.of(Storage.Simple.IPV4);
      case "IPv6" -> Optional.of(Storage.Simple.IPV6);
      case "Enum8", "Enum16" ->
          Optional.of(
              new Storage.Labels(type.members().stream().map(TypeName.Named::name).toList()));
      case "Array" -> column("item", type.argument(0)).map(Storage.Nested::array);
      case "Map" ->
          columns(type.members()).map(parts -> Storage.Nested.map(parts.get(0), parts.get(1)));
      case "Tuple" ->
          columns(type.members())
              .filter(parts -> !parts.isEmpty())
              .map(
                  parts ->
                      new Storage.Nested(
                          type.hasNamedMembers() ? Storage.Shape.NAMED_TUPLE : Storage.Shape.TUPLE,
                          parts));
      case "JSON" -> json(type);
      default -> Optional.empty();
    };
  }

  /** A limit has no name before it, and SKIP is the table's own wish to drop a path. */
  private Optional<Storage> json(TypeName type) {
    List<TypeName.Named> paths =
        type.arguments().stream()
            .filter(argument -> !argument.startsWith("SKIP "))
            .flatMap(argument -> TypeName.Named.parse(argument).stream())
            .toList();
    return paths.stream().anyMatch(path -> ZONED_PATH.matcher(path.rest()).find())
        ? Optional.empty()
        : columns(paths).map(Storage.Json::new);
  }

  /** Empty unless each is known. */
  private Optional<List<Column>> columns(List<TypeName.Named> members) {
    List<Column> known =
        members.stream()
            .flatMap(member -> column(member.name(), TypeName.parse(member.rest())).stream())
            .toList();
    return known.size() == members.size() ? Optional.of(known) : Optional.empty();
  }

  /** As {@link #ofValues}, and not Nullable. */
  public static String withoutNull(String type) {
    return ofValues(type).replaceFirst("^Nullable\\((.*)\\)$", "$1");
  }
}
