package io.floe.clickhouse.schema;

import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.clickhouse.table.TypeName;
import io.floe.clickhouse.table.TypeProposal;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Storage;
import java.util.Optional;

/**
 * Finds the type that holds every value of a target's column unchanged, and those of a wider source
 * too.
 */
final class Widening {
  private static final int MOST_DIGITS = 76;

  private Widening() {}

  /** The same type where it cannot be Nullable, as an Array cannot. */
  static String nullable(String type) {
    return TypeName.parse(type).isNullable()
            || ClickHouseTypes.WIDEST
                .column("", type)
                .filter(
                    column ->
                        !(column.type().storage() instanceof Storage.Nested)
                            && !column.type().holdsJson())
                .isEmpty()
        ? type
        : new TypeProposal(type, "").nullable().type();
  }

  /**
   * Takes two types as ClickHouse prints them. It gives the first, if that is wide enough or no
   * type holds both. The flag says that the driver chose it.
   */
  static String of(String current, String wanted, boolean isOwn) {
    TypeName whole = TypeName.parse(current);
    Optional<ColumnType> has = ClickHouseTypes.WIDEST.column("", current).map(Column::type);
    Optional<ColumnType> needs = ClickHouseTypes.WIDEST.column("", wanted).map(Column::type);
    if (has.isEmpty()
        || needs.isEmpty()
        || whole.name().equals("SimpleAggregateFunction")
        || ValueKind.of(has.get()) != ValueKind.of(needs.get())) {
      return current;
    }
    Optional<String> wider =
        switch (ValueKind.of(has.get())) {
          case NUMBER -> number(has.get(), needs.get());
          case TIME -> time(whole.unwrapped(), has.get(), needs.get());
          // The source's UUID or address has become any text.
          case TEXT ->
              Optional.of("String")
                  .filter(wanted::equals)
                  .filter(text -> isOwn && whole.unwrapped().name().matches("UUID|IPv[46]"));
          case BOOLEAN, BYTES -> Optional.empty();
        };
    return wider.map(type -> whole.isNullable() ? nullable(type) : type).orElse(current);
  }

  private static Optional<String> number(ColumnType has, ColumnType needs) {
    if (!has.isPlain() || !needs.isPlain()) {
      return Optional.empty();
    }
    if (has.kind() == ColumnType.Kind.FLOAT || needs.kind() == ColumnType.Kind.FLOAT) {
      boolean fitsADouble =
          has.kind() != ColumnType.Kind.DECIMAL && has.precision() <= Integer.SIZE;
      return Optional.of("Float64")
          .filter(type -> fitsADouble && !(has.equals(ColumnType.FLOAT32) && needs.equals(has)));
    }
    if (has.kind() == ColumnType.Kind.INTEGER && needs.kind() == ColumnType.Kind.INTEGER) {
      boolean signed = has.min() < 0 || needs.min() < 0;
      int bits = Math.max(bits(has, signed), bits(needs, signed));
      return Optional.of((signed ? "Int" : "UInt") + bits).filter(type -> bits > has.precision());
    }
    int scale = Math.max(has.scale(), needs.scale());
    int digits = Math.max(wholeDigits(has), wholeDigits(needs)) + scale;
    boolean isWider = has.kind() == ColumnType.Kind.INTEGER || digits > has.precision();
    return Optional.of("Decimal(%s, %s)".formatted(digits, scale))
        .filter(type -> isWider && digits <= MOST_DIGITS);
  }

  private static int bits(ColumnType integer, boolean signed) {
    return signed && integer.min() == 0 ? 2 * integer.precision() : integer.precision();
  }

  private static int wholeDigits(ColumnType type) {
    if (type.kind() == ColumnType.Kind.DECIMAL) {
      return type.precision() - type.scale();
    }
    return type.isUnsigned64() ? 20 : String.valueOf(type.max()).length();
  }

  private static Optional<String> time(TypeName name, ColumnType has, ColumnType needs) {
    if (needs.kind() == ColumnType.Kind.DATE) {
      return Optional.of("Date32").filter(type -> name.name().equals("Date"));
    }
    if (name.name().equals("DateTime64") && has.scale() >= needs.scale()) {
      return Optional.empty();
    }
    Optional<String> zone =
        has.kind() == ColumnType.Kind.DATE
            ? Optional.of("'UTC'")
            : name.arguments().stream().filter(argument -> argument.startsWith("'")).findFirst();
    return Optional.of(
        "DateTime64(%s%s)".formatted(needs.scale(), zone.map(known -> ", " + known).orElse("")));
  }
}
