package io.floe.sql.procedure.draft;

import com.google.common.base.Joiner;
import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The ClickHouse type for a source's column. Where there is a choice, it is the one that takes the
 * most values unchanged.
 *
 * @param type without Nullable, unless the source is ClickHouse
 * @param caveat what is lossy or guessed; empty if nothing is
 */
record TypeProposal(String type, String caveat) {
  private static final int MOST_DIGITS = 76;
  private static final int MICROSECONDS = 6;
  private static final Pattern TEXT_TYPES = Pattern.compile("char|text|clob|string|^name$|^set\\(");
  private static final Map<String, Integer> UNSIGNED_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 32, "int", 32, "bigint", 64);

  /** Takes the type in the source's own words, which is empty if it has none. */
  static TypeProposal of(Column column, String declared, Vendor vendor) {
    if (vendor == Vendor.CLICKHOUSE) {
      return ClickHouseTypes.column(column.name(), declared).isPresent()
          ? exact(declared)
          : asText(column.nullable() ? "Nullable(String)" : "String");
    }
    String words = declared.toLowerCase(Locale.ROOT);
    if (vendor == Vendor.SQLITE && words.isEmpty()) {
      return new TypeProposal(
          byKind(column, words).type, "guessed: from its first values, since it has no type");
    }
    // SQLite keeps any value in any column, whatever its type is called.
    return (vendor == Vendor.SQLITE ? Optional.<TypeProposal>empty() : byName(words, vendor))
        .orElseGet(() -> byKind(column, words));
  }

  private static Optional<TypeProposal> byName(String words, Vendor vendor) {
    String name = words.replaceFirst("[ (].*", "");
    if (words.contains(" unsigned") && UNSIGNED_BITS.containsKey(name)) {
      return Optional.of(exact("UInt" + UNSIGNED_BITS.get(name)));
    }
    return Optional.ofNullable(
        switch (name) {
          case "uuid", "uniqueidentifier" -> exact("UUID");
          case "inet4" -> exact("IPv4");
          case "inet6" -> exact("IPv6");
          // An Enum would refuse a label that is added later.
          case "enum" -> exact("LowCardinality(String)");
          case "oid" -> exact("UInt32");
          case "bit" ->
              vendor == Vendor.MARIADB && !words.equals("bit(1)") ? exact("UInt64") : null;
          case "money" ->
              new TypeProposal("Decimal(23, 4)", "guessed: four places hold any currency's");
          case "datetime2", "datetimeoffset" -> exact("DateTime64(7, 'UTC')");
          default -> null;
        });
  }

  private static TypeProposal byKind(Column column, String words) {
    ColumnType type = column.type();
    return switch (type.kind()) {
      case BOOLEAN -> exact("Bool");
      case INTEGER -> exact("Int" + type.precision());
      case FLOAT -> exact("Float" + type.precision());
      case DECIMAL -> decimal(type);
      case DATE ->
          new TypeProposal(
              "Date32",
              "lossy: a date before 1900 or after 2299 is rejected. DateTime64(0, 'UTC') takes any");
      case TIMESTAMP -> timestamp(column);
      case BINARY -> exact("String");
      case TEXT, TIME ->
          words.isEmpty() || (TEXT_TYPES.matcher(words).find() && !words.endsWith("]"))
              ? exact("String")
              : asText("String");
    };
  }

  private static TypeProposal decimal(ColumnType type) {
    if (type.precision() == 0) {
      return new TypeProposal(
          "Decimal(76, 30)",
          "guessed: it declares no size. A value with more digits is rejected; a smaller size is faster");
    }
    return type.precision() > MOST_DIGITS
        ? asText("String")
        : exact("Decimal(%s, %s)".formatted(type.precision(), type.scale()));
  }

  /** Nine digits would end in the year 2262. */
  private static TypeProposal timestamp(Column column) {
    int digits = column.type().scale();
    return new TypeProposal(
        "DateTime64(%s, 'UTC')".formatted(Math.min(digits, MICROSECONDS)),
        Joiner.on("; ")
            .skipNulls()
            .join(
                digits > MICROSECONDS
                    ? "lossy: digits beyond a microsecond are cut, with a warning"
                    : null,
                column.instants()
                    ? null
                    : "guessed: its zone is the connection's time_zone, "
                        + column.zone().getId().replaceFirst("^Z$", "UTC")));
  }

  private static TypeProposal exact(String type) {
    return new TypeProposal(type, "");
  }

  private static TypeProposal asText(String type) {
    return new TypeProposal(type, "guessed: kept as its text");
  }
}
