package io.floe.jdbc;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.floe.batch.Column;
import io.floe.error.FloeException;
import io.floe.source.TableEntry;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Namespace;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** Answers DatabaseMetaData. Statements do not come this way: they run on the session directly. */
final class FloeMeta extends LocalMeta {
  private static final String TABLE = "TABLE";
  private static final String VIEW = "VIEW";

  private final FloeConnection owner;

  private record Listed(String schema, Namespace namespace, TableEntry table) {}

  FloeMeta(FloeConnection connection) {
    super(connection);
    this.owner = connection;
    connProps
        .setAutoCommit(true)
        .setReadOnly(false)
        .setTransactionIsolation(Connection.TRANSACTION_NONE);
  }

  @Override
  public Map<DatabaseProperty, Object> getDatabaseProperties(ConnectionHandle handle) {
    return Map.of(DatabaseProperty.GET_DEFAULT_TRANSACTION_ISOLATION, Connection.TRANSACTION_NONE);
  }

  @Override
  public MetaResultSet getTableTypes(ConnectionHandle handle) {
    return rows(
        MetaTableType.class,
        Stream.of(TABLE, VIEW).map(type -> Map.<String, Object>of("TABLE_TYPE", type)).toList());
  }

  @Override
  public MetaResultSet getSchemas(
      ConnectionHandle handle, @Nullable String catalogName, Pat schemas) {
    List<String> names =
        owner
            .session()
            .browse(
                catalog ->
                    catalog.namespaces().keySet().stream()
                        .filter(matcher(schemas))
                        .sorted()
                        .toList());
    return rows(
        MetaSchema.class,
        names.stream().map(name -> Map.<String, Object>of("TABLE_SCHEM", name)).toList());
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle handle,
      @Nullable String catalogName,
      Pat schemas,
      Pat tables,
      @Nullable List<String> types) {
    return rows(
        MetaTable.class,
        owner
            .session()
            .browse(
                catalog ->
                    list(catalog, schemas, tables).stream()
                        .filter(listed -> types == null || types.contains(typeOf(listed)))
                        .sorted(Comparator.comparing(FloeMeta::typeOf))
                        .map(
                            listed ->
                                Map.<String, Object>of(
                                    "TABLE_SCHEM",
                                    listed.schema,
                                    "TABLE_NAME",
                                    listed.table.name(),
                                    "TABLE_TYPE",
                                    typeOf(listed)))
                        .toList()));
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle handle, @Nullable String catalogName, Pat schemas, Pat tables, Pat columns) {
    return rows(
        MetaColumn.class,
        owner
            .session()
            .browse(
                catalog ->
                    list(catalog, schemas, tables).stream()
                        .flatMap(listed -> columnsOf(listed, matcher(columns)))
                        .toList()));
  }

  /** An empty answer would say that the table has none. */
  @Override
  public MetaResultSet getPrimaryKeys(
      ConnectionHandle handle,
      @Nullable String catalogName,
      @Nullable String schema,
      String table) {
    throw new UnsupportedOperationException();
  }

  private List<Listed> list(Catalog catalog, Pat schemas, Pat tables) {
    Map<String, Namespace> named =
        new TreeMap<>(Maps.filterKeys(catalog.namespaces(), matcher(schemas)::test));
    Predicate<String> wanted = matcher(tables);
    List<Listed> listed = new ArrayList<>();
    named.forEach(
        (schema, namespace) -> {
          try {
            namespace.tables().stream()
                .filter(table -> wanted.test(table.name()))
                .sorted(Comparator.comparing(TableEntry::name))
                .forEach(table -> listed.add(new Listed(schema, namespace, table)));
          } catch (FloeException e) {
            // A database that is down fails only the calls that name it.
            if (named.size() == 1) {
              throw e;
            }
            owner.warn(e.code().warning("The schema " + schema + " is left out. " + e.problem()));
          }
        });
    return listed;
  }

  private static Stream<Map<String, Object>> columnsOf(Listed listed, Predicate<String> wanted) {
    List<Column> columns = listed.namespace.relation(listed.table.name()).columns();
    return IntStream.range(0, columns.size())
        .filter(index -> wanted.test(columns.get(index).name()))
        .mapToObj(
            index -> {
              Column column = columns.get(index);
              JdbcType type = JdbcType.of(column.type());
              return ImmutableMap.<String, Object>builder()
                  .put("TABLE_SCHEM", listed.schema)
                  .put("TABLE_NAME", listed.table.name())
                  .put("COLUMN_NAME", column.name())
                  .put("DATA_TYPE", type.type().getVendorTypeNumber())
                  .put("TYPE_NAME", type.type().getName())
                  .put("COLUMN_SIZE", type.size())
                  .put("DECIMAL_DIGITS", type.scale())
                  .put("NUM_PREC_RADIX", 10)
                  .put(
                      "NULLABLE",
                      column.nullable()
                          ? DatabaseMetaData.columnNullable
                          : DatabaseMetaData.columnNoNulls)
                  .put("ORDINAL_POSITION", index + 1)
                  .put("IS_NULLABLE", column.nullable() ? "YES" : "NO")
                  .put("IS_AUTOINCREMENT", "")
                  .put("IS_GENERATEDCOLUMN", "")
                  .buildOrThrow();
            });
  }

  private static String typeOf(Listed listed) {
    return listed.table.isView() ? VIEW : TABLE;
  }

  /**
   * JDBC's pattern: % and _ are wildcards unless a backslash precedes them, and null is any name.
   */
  private static Predicate<String> matcher(Pat pattern) {
    if (pattern.s == null) {
      return name -> true;
    }
    String regex =
        Pattern.compile("(?s)\\\\([%_\\\\])|%+|.")
            .matcher(pattern.s)
            .replaceAll(
                part ->
                    Matcher.quoteReplacement(
                        part.group(1) != null
                            ? Pattern.quote(part.group(1))
                            : part.group().startsWith("%")
                                ? ".*"
                                : part.group().equals("_") ? "." : Pattern.quote(part.group())));
    return Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate();
  }

  /** In the columns that JDBC gives that shape; a column that a row leaves out is NULL. */
  private MetaResultSet rows(Class<?> shape, List<Map<String, Object>> rows) {
    List<ColumnMetaData> columns = fieldMetaData(shape).columns;
    List<Object> arrays =
        rows.stream()
            .<Object>map(row -> columns.stream().map(column -> row.get(column.label)).toArray())
            .toList();
    return createResultSet(Map.of(), columns, CursorFactory.ARRAY, Frame.create(0, true, arrays));
  }
}
