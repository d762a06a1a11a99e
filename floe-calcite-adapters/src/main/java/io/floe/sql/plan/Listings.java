package io.floe.sql.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.source.TableEntry;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Namespace;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlDescribeSchema;
import org.apache.calcite.sql.SqlDescribeTable;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/** The rows of SHOW TABLES and DESCRIBE. */
record Listings(Catalog catalog, SqlTypes types) {
  /** Absent for any other statement. */
  Optional<Relation> of(SqlNode statement) {
    if (statement instanceof SqlDescribeSchema schema) {
      return Optional.of(
          texts(
              List.of("table_schema", "table_name", "table_type"),
              tables(schema.getSchema().names)));
    }
    return statement instanceof SqlDescribeTable table
        ? Optional.of(
            texts(
                List.of("column_name", "data_type", "is_nullable"),
                columns(catalog.find(table.getTable().names))))
        : Optional.empty();
  }

  private List<List<String>> tables(List<String> schema) {
    if (!schema.equals(List.of(CommandParser.ALL_SCHEMAS))) {
      String connection = Spelling.resolve(schema.get(0), catalog.namespaces().keySet()).orElse("");
      return tables(
          String.join(".", Iterables.concat(List.of(connection), Util.skip(schema))),
          catalog.schema(schema));
    }
    List<List<String>> rows = new ArrayList<>();
    new TreeMap<>(catalog.namespaces())
        .forEach(
            (name, namespace) -> {
              try {
                rows.addAll(tables(name, namespace));
              } catch (FloeException e) {
                catalog.execution().cancellation().check();
                catalog
                    .execution()
                    .warn(e.code().warning("The schema " + name + " is left out. " + e.problem()));
              }
            });
    return rows;
  }

  private static List<List<String>> tables(String schema, Namespace namespace) {
    return namespace.tables().stream()
        .sorted(Comparator.comparing(TableEntry::name))
        .map(table -> List.of(schema, table.name(), table.isView() ? "VIEW" : "TABLE"))
        .toList();
  }

  private List<List<String>> columns(Catalog.Found table) {
    return table.namespace().relation(table.table()).columns().stream()
        .map(
            column ->
                List.of(
                    column.name(),
                    nameOf(types.typeOf(column.type())),
                    column.nullable() ? "YES" : "NO"))
        .toList();
  }

  private static String nameOf(RelDataType type) {
    return SqlTypes.isAnyDecimal(type) || SqlTypeUtil.isCharacter(type)
        ? type.getSqlTypeName().getName()
        : type.toString();
  }

  private static Relation texts(List<String> names, List<List<String>> rows) {
    return RowsRelation.of(
        Lists.transform(names, Column::text), Lists.transform(rows, List::toArray));
  }
}
