package io.floe.clickhouse.read;

import static io.floe.source.PushdownSupport.KEY;
import static io.floe.source.PushdownSupport.NULL_TEST;
import static io.floe.source.PushdownSupport.ORDER;

import io.floe.clickhouse.client.ClickHouseDialect;
import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.clickhouse.table.TypeName;
import io.floe.source.FetchFormat;
import io.floe.source.FetchSpec;
import io.floe.source.SourceColumn;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Storage;
import java.util.Optional;

/**
 * Says how a column of each ClickHouse type is selected, and how far SQL on it can be pushed down.
 */
final class ClickHouseColumns {
  private static final FetchSpec AS_LONG = new FetchSpec("toInt64(%s)", FetchFormat.LONG);
  private static final FetchSpec AS_TEXT = new ClickHouseDialect().computedNumber();

  private ClickHouseColumns() {}

  /** Takes a type as system.columns prints it. */
  static SourceColumn of(String name, String type) {
    TypeName declared = TypeName.parse(type);
    if (declared.isVariant()) {
      return asText(name, declared, ColumnType.TEXT.keptAs(Storage.Notation.VARIANT));
    }
    Optional<Column> known = ClickHouseTypes.WIDEST.column(name, type);
    if (known.isEmpty()) {
      return asText(name, declared, ColumnType.TEXT);
    }
    ColumnType stored = known.get().type();
    if (stored.isPlain() && stored.kind() != ColumnType.Kind.TIME && !stored.isFixedText()) {
      return comparable(known.get(), declared.unwrapped());
    }
    boolean isWideNumber = stored.kind() == ColumnType.Kind.DECIMAL;
    return asText(
        name, declared, isWideNumber ? stored.keptAs(Storage.Simple.PLAIN) : ColumnType.TEXT);
  }

  /** ClickHouse compares these by their codes or bytes, and not as the text that is read. */
  private static SourceColumn asText(String name, TypeName declared, ColumnType read) {
    TypeName type = declared.unwrapped();
    boolean nullable = declared.isNullable();
    String text =
        switch (type.name()) {
          // toString would drop its last zero bytes.
          case "FixedString" -> "%1$s";
          case "JSON" -> ClickHouseJson.marked(type, ClickHouseJson.plainSlashes("toString(%1$s)"));
          case "Array", "Map", "Tuple" -> ClickHouseJson.selection(type);
          default -> ClickHouseJson.marked(type, "toString(%1$s)");
        };
    return new SourceColumn(
        new Column(name, read, nullable),
        new FetchSpec(nullable ? "if(isNull(%1$s), NULL, " + text + ")" : text, FetchFormat.BINARY),
        NULL_TEST);
  }

  private static SourceColumn comparable(Column stored, TypeName declared) {
    Column column = new Column(stored.name(), stored.type().asSigned(), stored.nullable());
    // Days and ticks are read as numbers, which no time zone can shift.
    return switch (column.type().kind()) {
      case TIMESTAMP ->
          new SourceColumn(
              column,
              declared.name().equals("DateTime64")
                  ? new FetchSpec("reinterpretAsInt64(%s)", FetchFormat.LONG)
                  : AS_LONG,
              KEY);
      case BOOLEAN, INTEGER, DATE -> new SourceColumn(column, AS_LONG, KEY);
      case FLOAT ->
          new SourceColumn(column, new FetchSpec("toFloat64(%s)", FetchFormat.DOUBLE), ORDER);
      case DECIMAL -> new SourceColumn(column, AS_TEXT, KEY);
      case TEXT, BINARY, TIME -> new SourceColumn(column, FetchSpec.plain(FetchFormat.BINARY), KEY);
    };
  }
}
