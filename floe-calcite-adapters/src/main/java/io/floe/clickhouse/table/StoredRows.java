package io.floe.clickhouse.table;

import static java.util.stream.Collectors.joining;

import io.floe.clickhouse.client.Sql;
import java.util.Optional;

/**
 * Writes what follows FROM in a query of a target's rows. They have the columns that the load is to
 * give the table.
 */
public final class StoredRows {
  private StoredRows() {}

  /** As they are stored. */
  public static String of(TargetTable table) {
    return from(table, "");
  }

  /** As the table's readers see them. */
  public static String merged(TargetTable table) {
    return from(table, table.engine().isReplacing() ? " FINAL" : "");
  }

  private static String from(TargetTable table, String modifier) {
    if (!table.isChanged()) {
      return table.name().sql() + modifier;
    }
    String values =
        table.columns().stream()
            .filter(TargetTable.Field::isStored)
            .map(
                field ->
                    value(field, table.current().flatMap(before -> before.field(field.name())))
                        + " AS "
                        + Sql.name(field.name()))
            .collect(joining(", "));
    return table.isNew()
        ? "(SELECT %s, '' AS _partition_id WHERE 0)".formatted(values)
        : "(SELECT %s, _partition_id FROM %s%s)".formatted(values, table.name().sql(), modifier);
  }

  private static String value(TargetTable.Field field, Optional<TargetTable.Field> before) {
    String type = Sql.text(field.type());
    if (before.isEmpty()) {
      return "defaultValueOfTypeName(" + type + ")";
    }
    String name = Sql.name(field.name());
    if (before.get().type().equals(field.type())) {
      return name;
    }
    // A date's own cast goes by way of 32 bits in some releases.
    boolean isDate = TypeName.parse(before.get().type()).unwrapped().name().matches("Date|Date32");
    return "CAST(%s, %s)".formatted(isDate ? "toString(" + name + ")" : name, type);
  }
}
