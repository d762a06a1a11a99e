package io.floe.source.jdbc;

import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.source.Reading;
import io.floe.source.SourceColumn;
import io.floe.source.Support;
import io.floe.source.Wire;
import java.util.Optional;

/** How each of ClickHouse's types is selected. */
final class ClickHouseColumns {
  private static final Reading AS_LONG = new Reading("toInt64(%s)", Wire.LONG);
  private static final Reading AS_TEXT = new Reading("toString(%s)", Wire.ASCII);

  private ClickHouseColumns() {}

  /** Takes a type as system.columns prints it. */
  static SourceColumn of(String name, String type) {
    String declared = ClickHouseTypes.unwrapped(type);
    Optional<Column> exact =
        ClickHouseTypes.column(name, type)
            .filter(
                column ->
                    column.type().kind() != ColumnType.Kind.TIME && !column.type().isFixedText());
    if (exact.isEmpty()) {
      // toString would drop a FixedString's last zero bytes. A Variant may be NULL as it is.
      String selection =
          declared.startsWith("FixedString") ? "%s" : "if(isNull(%1$s), NULL, toString(%1$s))";
      ColumnType read =
          declared.matches("U?Int(128|256)") ? ColumnType.decimal(78, 0) : ColumnType.TEXT;
      return new SourceColumn(
          new Column(name, read, true), new Reading(selection, Wire.BINARY), Support.NULL_TEST);
    }
    Column column = exact.get();
    if (column.type().isUnsigned64()) {
      return new SourceColumn(
          new Column(name, ColumnType.decimal(20, 0), column.nullable()), AS_TEXT, Support.KEY);
    }
    // Days and ticks are read as numbers, which no time zone can shift.
    return switch (column.type().kind()) {
      case TIMESTAMP ->
          new SourceColumn(
              column,
              declared.startsWith("DateTime64")
                  ? new Reading("reinterpretAsInt64(%s)", Wire.LONG)
                  : AS_LONG,
              Support.KEY);
      // SQL has no unsigned types, so the next wider signed one stands in.
      case INTEGER ->
          new SourceColumn(
              new Column(
                  name,
                  ColumnType.signed(column.type().precision() * (column.type().min() < 0 ? 1 : 2)),
                  column.nullable()),
              AS_LONG,
              Support.KEY);
      case BOOLEAN, DATE -> new SourceColumn(column, AS_LONG, Support.KEY);
      case FLOAT ->
          new SourceColumn(column, new Reading("toFloat64(%s)", Wire.DOUBLE), Support.ORDER);
      case DECIMAL -> new SourceColumn(column, AS_TEXT, Support.KEY);
      case TEXT, BINARY, TIME -> new SourceColumn(column, Reading.plain(Wire.BINARY), Support.KEY);
    };
  }
}
