package io.floe.jdbc;

import static io.floe.jdbc.metadata.NamePattern.like;

import com.google.common.collect.Lists;
import io.floe.error.FloeException;
import io.floe.jdbc.metadata.CatalogBrowser;
import io.floe.jdbc.metadata.MetaDataResult;
import io.floe.jdbc.metadata.NamePattern;
import io.floe.jdbc.metadata.Routine;
import io.floe.jdbc.metadata.TypeInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The DatabaseMetaData of a connection, which lists its schemas, tables, columns and routines.
 * There are no catalogs, foreign keys, indexes or user types, so those listings are empty.
 */
final class FloeMetaData extends Capabilities {
  private final FloeConnection connection;

  FloeMetaData(FloeConnection connection) {
    super(connection);
    this.connection = connection;
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return result(MetaDataResult.CATALOGS, List.of());
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return result(
        MetaDataResult.TABLE_TYPES,
        Lists.transform(CatalogBrowser.TABLE_TYPES, type -> Map.of("TABLE_TYPE", type)));
  }

  @Override
  public ResultSet getTypeInfo() throws SQLException {
    return result(MetaDataResult.TYPES, TypeInfo.rows());
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemas)
      throws SQLException {
    return result(
        MetaDataResult.SCHEMAS,
        browse(like(schemas).inCatalog(catalog), NamePattern.ANY, CatalogBrowser::listSchemas));
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String tables,
      String @Nullable [] types)
      throws SQLException {
    List<String> wanted = types == null ? CatalogBrowser.TABLE_TYPES : Arrays.asList(types);
    return result(
        MetaDataResult.TABLES,
        browse(
            like(schemas).inCatalog(catalog), like(tables), browser -> browser.listTables(wanted)));
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String tables,
      @Nullable String columns)
      throws SQLException {
    return result(
        MetaDataResult.COLUMNS,
        browse(
            like(schemas).inCatalog(catalog),
            like(tables),
            browser -> browser.listColumns(like(columns))));
  }

  /** DBeaver asks for a whole schema's with no table, or with %. */
  @Override
  public ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    NamePattern tables = "%".equals(table) ? NamePattern.ANY : NamePattern.exactly(table);
    return result(
        MetaDataResult.PRIMARY_KEYS,
        browse(
            NamePattern.exactly(schema).inCatalog(catalog),
            tables,
            CatalogBrowser::listPrimaryKeys));
  }

  @Override
  public ResultSet getProcedures(
      @Nullable String catalog, @Nullable String schemas, @Nullable String names)
      throws SQLException {
    return result(
        MetaDataResult.PROCEDURES,
        among(Routine.PROCEDURES, catalog, schemas, names).map(Routine::asProcedure).toList());
  }

  @Override
  public ResultSet getProcedureColumns(
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String names,
      @Nullable String columns)
      throws SQLException {
    return result(
        MetaDataResult.PROCEDURE_COLUMNS,
        among(Routine.PROCEDURES, catalog, schemas, names)
            .flatMap(routine -> routine.procedureColumns(like(columns)))
            .toList());
  }

  @Override
  public ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schemas, @Nullable String names)
      throws SQLException {
    return result(
        MetaDataResult.FUNCTIONS,
        among(Routine.FUNCTIONS, catalog, schemas, names).map(Routine::asFunction).toList());
  }

  @Override
  public ResultSet getFunctionColumns(
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String names,
      @Nullable String columns)
      throws SQLException {
    return result(
        MetaDataResult.FUNCTION_COLUMNS,
        among(Routine.FUNCTIONS, catalog, schemas, names)
            .flatMap(routine -> routine.functionColumns(like(columns)))
            .toList());
  }

  @Override
  public ResultSet getTablePrivileges(
      @Nullable String catalog, @Nullable String schemas, @Nullable String tables) {
    throw unknownPrivileges();
  }

  @Override
  public ResultSet getColumnPrivileges(
      @Nullable String catalog, @Nullable String schema, String table, @Nullable String columns) {
    throw unknownPrivileges();
  }

  /** An empty answer would say that nothing is granted. */
  private static FloeException unknownPrivileges() {
    return FloeException.unsupported("Listing privileges", "Ask the database itself");
  }

  private List<Map<String, Object>> browse(
      NamePattern schemas,
      NamePattern tables,
      Function<CatalogBrowser, List<Map<String, Object>>> list) {
    return connection
        .session()
        .browse(
            catalog -> list.apply(new CatalogBrowser(catalog, schemas, tables, connection::warn)));
  }

  private static Stream<Routine> among(
      List<Routine> routines,
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String names) {
    return like(schemas).inCatalog(catalog).matches(Routine.SCHEMA)
        ? routines.stream().filter(routine -> like(names).matches(routine.name()))
        : Stream.empty();
  }

  private static ResultSet result(MetaDataResult shape, List<Map<String, Object>> rows)
      throws SQLException {
    return new FloeResultSet(null, shape.of(rows));
  }
}
