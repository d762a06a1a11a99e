package io.floe.jdbc.metadata;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.floe.error.FloeException;
import io.floe.jdbc.value.JdbcType;
import io.floe.source.ColumnDeclaration;
import io.floe.source.TableEntry;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Namespace;
import io.floe.type.Column;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lists the schemas, tables, columns and keys that one metadata call asks for, and describes no
 * others. What cannot be read fails a call that names it, and is a warning for one that browses.
 */
public record CatalogBrowser(
    Catalog catalog, NamePattern schemas, NamePattern tables, Consumer<SQLWarning> warnings) {
  public static final List<String> TABLE_TYPES = List.of("TABLE", "VIEW");

  private record Table(String schema, Namespace namespace, TableEntry entry) {
    String name() {
      return entry.name();
    }

    String type() {
      return TABLE_TYPES.get(entry.isView() ? 1 : 0);
    }

    ImmutableMap.Builder<String, Object> row() {
      return ImmutableMap.<String, Object>builder()
          .put("TABLE_SCHEM", schema)
          .put("TABLE_NAME", name());
    }
  }

  public List<Map<String, Object>> listSchemas() {
    return schemaNames().map(name -> Map.<String, Object>of("TABLE_SCHEM", name)).toList();
  }

  public List<Map<String, Object>> listTables(List<String> types) {
    return fromEachTable(List::of).stream()
        .filter(table -> types.stream().anyMatch(table.type()::equalsIgnoreCase))
        .sorted(Comparator.comparing(Table::type))
        .<Map<String, Object>>map(
            table ->
                table
                    .row()
                    .put("TABLE_TYPE", table.type())
                    .putAll(remarks(table.entry.remarks()))
                    .buildOrThrow())
        .toList();
  }

  public List<Map<String, Object>> listColumns(NamePattern wanted) {
    return fromEachTable(
        table -> {
          List<Column> columns = table.namespace.relation(table.name()).columns();
          Map<String, ColumnDeclaration> declared = table.namespace.declarations(table.name());
          return IntStream.range(0, columns.size())
              .filter(index -> wanted.matches(columns.get(index).name()))
              .mapToObj(index -> describe(table, columns.get(index), index + 1, declared))
              .toList();
        });
  }

  /** Those of a table are in the order of their names, as JDBC asks. */
  public List<Map<String, Object>> listPrimaryKeys() {
    return fromEachTable(
        table -> {
          List<String> key =
              table.entry.isView() ? List.of() : table.namespace.primaryKey(table.name());
          return key.stream()
              .sorted()
              .<Map<String, Object>>map(
                  column ->
                      table
                          .row()
                          .put("COLUMN_NAME", column)
                          .put("KEY_SEQ", key.indexOf(column) + 1)
                          .buildOrThrow())
              .toList();
        });
  }

  private static Map<String, Object> describe(
      Table table, Column column, int position, Map<String, ColumnDeclaration> declared) {
    ColumnDeclaration declaration = declared.getOrDefault(column.name(), ColumnDeclaration.of(""));
    ImmutableMap.Builder<String, Object> row =
        table
            .row()
            .putAll(JdbcType.catalogRow(column, position))
            .putAll(remarks(declaration.remarks()))
            .put("IS_AUTOINCREMENT", "")
            .put("IS_GENERATEDCOLUMN", declaration.generated() ? "YES" : "NO");
    declaration.defaultValue().ifPresent(value -> row.put("COLUMN_DEF", value));
    return row.buildOrThrow();
  }

  private static Map<String, String> remarks(String text) {
    return text.isEmpty() ? Map.of() : Map.of("REMARKS", text);
  }

  private Stream<String> schemaNames() {
    return catalog.namespaces().keySet().stream().filter(schemas::matches).sorted();
  }

  private <T> List<T> fromEachTable(Function<Table, List<T>> read) {
    List<T> found = new ArrayList<>();
    for (String schema : schemaNames().toList()) {
      try {
        found.addAll(fromTablesOf(schema, read));
      } catch (FloeException e) {
        if (!schemas.isBroad()) {
          throw e;
        }
        leaveOut("schema " + schema, e);
      }
    }
    return found;
  }

  private <T> List<T> fromTablesOf(String schema, Function<Table, List<T>> read) {
    Namespace namespace = requireNonNull(catalog.namespaces().get(schema));
    List<TableEntry> entries =
        namespace.tables().stream()
            .filter(entry -> tables.matches(entry.name()))
            .sorted(Comparator.comparing(TableEntry::name))
            .toList();
    List<T> found = new ArrayList<>();
    for (TableEntry entry : entries) {
      try {
        found.addAll(read.apply(new Table(schema, namespace, entry)));
      } catch (FloeException e) {
        // A database that has gone away would be waited for once for each of its tables.
        boolean isDown = e.code().sqlState().startsWith("08");
        if (isDown || !tables.isBroad()) {
          throw e;
        }
        leaveOut("table " + schema + "." + entry.name(), e);
      }
    }
    return found;
  }

  private void leaveOut(String what, FloeException cause) {
    warnings.accept(cause.code().warning("The " + what + " is left out. " + cause.problem()));
  }
}
