package io.floe.source.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.floe.batch.Cell;
import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import java.time.LocalDate;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What ClickHouse's types can hold, as measured on 26.7. */
public final class ClickHouseTypes {
  private static final ColumnType DATE = ColumnType.date(LocalDate.EPOCH, LocalDate.of(2149, 6, 6));
  private static final ColumnType DATE32 =
      ColumnType.date(LocalDate.of(1900, 1, 1), LocalDate.of(2299, 12, 31));
  private static final ColumnType DATETIME = ColumnType.timestamp(0).within(0, 0xFFFF_FFFFL);
  private static final Pattern WRAPPED = Pattern.compile("(?s)(LowCardinality|Nullable)\\((.*)\\)");
  private static final Pattern INTEGER = Pattern.compile("(U?)Int(8|16|32|64)");
  private static final Pattern DECIMAL = Pattern.compile("Decimal\\((\\d+), (\\d+)\\)");
  private static final Pattern DATETIME64 = Pattern.compile("DateTime64\\((\\d).*");

  private static final Pattern TIME = Pattern.compile("Time(?:64\\((\\d)\\))?");
  private static final Pattern FIXED = Pattern.compile("FixedString\\((\\d+)\\)");

  private ClickHouseTypes() {}

  /** The column for a type as system.columns prints it, if the driver knows its values exactly. */
  public static Optional<Column> column(String name, String type) {
    return exact(unwrapped(type)).map(exact -> new Column(name, exact, isNullable(type)));
  }

  static boolean isNullable(String type) {
    return type.startsWith("Nullable(") || type.startsWith("LowCardinality(Nullable(");
  }

  static String unwrapped(String type) {
    Matcher wrapped = WRAPPED.matcher(type);
    return wrapped.matches() ? unwrapped(wrapped.group(2)) : type;
  }

  private static Optional<ColumnType> exact(String type) {
    Matcher integer = INTEGER.matcher(type);
    if (integer.matches()) {
      int bits = Integer.parseInt(integer.group(2));
      return Optional.of(
          integer.group(1).isEmpty() ? ColumnType.signed(bits) : ColumnType.unsigned(bits));
    }
    Matcher decimal = DECIMAL.matcher(type);
    if (decimal.matches()) {
      return Optional.of(
          ColumnType.decimal(
              Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))));
    }
    Matcher precise = DATETIME64.matcher(type);
    if (precise.matches()) {
      int digits = Integer.parseInt(precise.group(1));
      // The whole seconds whose every tick fits 64 bits.
      long seconds = Long.MAX_VALUE / Cell.tenTo(digits) - 1;
      return Optional.of(ColumnType.timestamp(digits).within(-seconds, seconds));
    }
    Matcher time = TIME.matcher(type);
    if (time.matches()) {
      return Optional.of(
          ColumnType.time(Integer.parseInt(requireNonNullElse(time.group(1), "0")), false));
    }
    Matcher fixed = FIXED.matcher(type);
    if (fixed.matches()) {
      return Optional.of(ColumnType.fixedText(Integer.parseInt(fixed.group(1))));
    }
    return switch (type.replaceFirst("^DateTime\\(.*", "DateTime")) {
      case "Bool" -> Optional.of(ColumnType.BOOLEAN);
      case "Float32" -> Optional.of(ColumnType.FLOAT32);
      case "Float64" -> Optional.of(ColumnType.FLOAT64);
      case "String" -> Optional.of(ColumnType.TEXT);
      case "Date" -> Optional.of(DATE);
      case "Date32" -> Optional.of(DATE32);
      case "DateTime" -> Optional.of(DATETIME);
      default -> Optional.empty();
    };
  }
}
