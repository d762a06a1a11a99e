package io.floe.clickhouse.read;

import com.google.common.collect.Lists;
import io.floe.clickhouse.client.ClickHouseDialect;
import io.floe.source.CatalogQueries;
import io.floe.source.ColumnDeclaration;
import io.floe.source.Dialect;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceColumn;
import io.floe.source.TableEntry;
import java.util.List;

/** ClickHouse's system tables. Its databases are the schemas. */
record ClickHouseCatalog(CatalogQueries rows) implements SourceCatalog {
  private static final Dialect SQL = new ClickHouseDialect();

  @Override
  public String defaultSchema() {
    return rows.names("SELECT currentDatabase()").get(0);
  }

  @Override
  public List<String> schemas() {
    return rows.names("SELECT name FROM system.databases");
  }

  @Override
  public List<TableEntry> tables(String schema) {
    return TableEntry.of(
        rows.of(
            "SELECT name, if(endsWith(engine, 'View'), 'view', ''), comment FROM system.tables WHERE database = "
                + SQL.text(schema),
            3));
  }

  @Override
  public List<SourceColumn> columns(String schema, String table) {
    return rows
        .of(
            """
        SELECT name, type, default_expression, if(default_kind IN ('MATERIALIZED', 'ALIAS'), 'true', ''), comment
        FROM system.columns WHERE database = %s AND table = %s AND default_kind != 'EPHEMERAL' ORDER BY position
        """
                .formatted(SQL.text(schema), SQL.text(table)),
            5)
        .stream()
        .map(
            row ->
                ClickHouseColumns.of(row.get(0), row.get(1))
                    .declared(ColumnDeclaration.of(row.subList(1, 5))))
        .toList();
  }

  @Override
  public List<SourceColumn> columnsOf(String query) {
    List<List<String>> columns = rows.of("DESCRIBE " + SourceCatalog.subquery(query), 2);
    SourceCatalog.checkDistinct(Lists.transform(columns, row -> row.get(0)));
    return columns.stream()
        .map(
            row ->
                ClickHouseColumns.of(row.get(0), row.get(1))
                    .declared(ColumnDeclaration.of(row.get(1))))
        .toList();
  }

  /** The columns that the key is made from. ClickHouse does not keep it unique. */
  @Override
  public List<String> primaryKey(String schema, String table) {
    return rows.names(
        """
        SELECT name FROM system.columns WHERE database = %1$s AND table = %2$s AND is_in_primary_key
        ORDER BY indexOf((SELECT extractAll(primary_key, '[^`(), ]+') FROM system.tables WHERE database = %1$s AND name = %2$s), name), position
        """
            .formatted(SQL.text(schema), SQL.text(table)));
  }
}
