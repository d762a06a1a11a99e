package io.floe.source.clickhouse;

import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.batch.Storage;
import io.floe.source.Reading;
import io.floe.source.SourceColumn;
import io.floe.source.Support;
import io.floe.source.Wire;
import java.util.Optional;

/** How each of ClickHouse's types is selected. */
final class ClickHouseColumns {
  private static final Reading AS_LONG = new Reading("toInt64(%s)", Wire.LONG);
  private static final Reading AS_TEXT = new ClickHouseDialect().computedNumber();

  private ClickHouseColumns() {}

  /** Takes a type as system.columns prints it. */
  static SourceColumn of(String name, String type) {
    TypeName declared = TypeName.parse(type);
    Optional<Column> known = ClickHouseTypes.column(name, type);
    return known
        .filter(
            column ->
                column.type().isPlain()
                    && column.type().kind() != ColumnType.Kind.TIME
                    && !column.type().isFixedText())
        .map(column -> comparable(column, declared.unwrapped()))
        .orElseGet(
            () ->
                asText(
                    name,
                    declared,
                    known
                        .map(Column::type)
                        .filter(exact -> exact.kind() == ColumnType.Kind.DECIMAL)
                        .map(wide -> wide.keptAs(Storage.Simple.PLAIN))
                        .orElse(ColumnType.TEXT)));
  }

  /** ClickHouse compares these by their codes or bytes, and not as the text that is read. */
  private static SourceColumn asText(String name, TypeName declared, ColumnType read) {
    TypeName type = declared.unwrapped();
    boolean nullable = declared.isNullable();
    String text =
        switch (type.name()) {
          // toString would drop its last zero bytes.
          case "FixedString" -> "%1$s";
          case "JSON" -> ClickHouseJson.plainSlashes("toString(%1$s)");
          case "Array", "Map", "Tuple" -> ClickHouseJson.selection(type);
          default -> "toString(%1$s)";
        };
    return new SourceColumn(
        new Column(name, read, nullable),
        new Reading(nullable ? "if(isNull(%1$s), NULL, " + text + ")" : text, Wire.BINARY),
        Support.NULL_TEST);
  }

  private static SourceColumn comparable(Column stored, TypeName declared) {
    Column column = new Column(stored.name(), stored.type().asSigned(), stored.nullable());
    // Days and ticks are read as numbers, which no time zone can shift.
    return switch (column.type().kind()) {
      case TIMESTAMP ->
          new SourceColumn(
              column,
              declared.name().equals("DateTime64")
                  ? new Reading("reinterpretAsInt64(%s)", Wire.LONG)
                  : AS_LONG,
              Support.KEY);
      case BOOLEAN, INTEGER, DATE -> new SourceColumn(column, AS_LONG, Support.KEY);
      case FLOAT ->
          new SourceColumn(column, new Reading("toFloat64(%s)", Wire.DOUBLE), Support.ORDER);
      case DECIMAL -> new SourceColumn(column, AS_TEXT, Support.KEY);
      case TEXT, BINARY, TIME -> new SourceColumn(column, Reading.plain(Wire.BINARY), Support.KEY);
    };
  }
}
