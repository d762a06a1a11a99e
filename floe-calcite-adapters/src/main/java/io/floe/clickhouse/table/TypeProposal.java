package io.floe.clickhouse.table;

import com.google.common.base.Joiner;
import io.floe.source.TypeHint;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Storage;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The ClickHouse type for a source's column. Where there is a choice, it is the one that takes the
 * most values unchanged.
 *
 * @param caveat what is lossy or guessed; empty if nothing is
 */
public record TypeProposal(String type, String caveat) {
  private static final int MOST_DIGITS = 76;
  private static final int MICROSECONDS = 6;
  private static final Map<Storage, String> TEXT_STORAGES =
      Map.of(Storage.Simple.UUID, "UUID", Storage.Simple.IPV4, "IPv4", Storage.Simple.IPV6, "IPv6");
  private static final Pattern TEXT_TYPES = Pattern.compile("char|text|clob|string|^name$|^set\\(");

  /** For a column of another ClickHouse table, which keeps its type if the driver can write it. */
  public static TypeProposal keeping(Column column, String declared) {
    return ClickHouseTypes.WIDEST.column(column.name(), declared).isPresent()
            && !TypeName.parse(declared).isVariant()
        ? exact(declared)
        : asText(column.nullable() ? "Nullable(String)" : "String");
  }

  /** Takes the type in the source's own words, which is empty if it has none. */
  public static TypeProposal of(Column column, String declared, Optional<TypeHint> hint) {
    return hint.map(TypeProposal::byHint)
        .orElseGet(() -> byKind(column, declared.toLowerCase(Locale.ROOT)));
  }

  /** The values that it holds. */
  public ColumnType stored() {
    return ClickHouseTypes.WIDEST.column("", type).orElseThrow().type();
  }

  public TypeProposal nullable() {
    return new TypeProposal(
        type.replaceFirst("^(LowCardinality\\()?(.*)", "$1Nullable($2)"), caveat);
  }

  private static TypeProposal byHint(TypeHint hint) {
    return new TypeProposal(
        nameOf(hint.type()), hint.guess().isEmpty() ? "" : "guessed: " + hint.guess());
  }

  private static String nameOf(ColumnType type) {
    // An Enum would refuse a label that is added later.
    if (type.storage() instanceof Storage.Labels) {
      return "LowCardinality(String)";
    }
    return switch (type.kind()) {
      case INTEGER -> (type.min() == 0 ? "UInt" : "Int") + type.precision();
      case TIMESTAMP -> "DateTime64(%s, 'UTC')".formatted(type.scale());
      case TEXT -> TEXT_STORAGES.getOrDefault(type.storage(), "String");
      default -> byKind(new Column("", type, false), "").type;
    };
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
              "lossy: a date before 1900 or after 2299 is rejected. From ClickHouse 26.6, DateTime64(0, 'UTC') takes any");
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
